#include "binary/provenance.h"

#include "binary/dwarf/unit.h"
#include "binary/files/debuginfod.h"
#include "binary/files/kept.h"
#include "binary/files/process.h"
#include "binary/state/private_fields.h"

static const uint8_t *find_checksum(const struct line_table *lines, const char *path)
{
    for (size_t i = 0; lines->files && i < lines->files->len; i++) {
        const struct line_file *file = &g_array_index(lines->files, struct line_file, i);
        if (file->md5 && g_strcmp0(file->path, path) == 0)
            return file->md5;
    }
    return NULL;
}

bool binary_source_checksum(struct binary *binary, uint64_t address, const char *path,
                            uint8_t md5[SOURCE_MD5_SIZE])
{
    static const uint8_t NONE[SOURCE_MD5_SIZE];
    struct dwarf_reader *reader = dwarf_reader_borrow(binary, DWARF_NEED_LINES);
    struct dwarf_unit *unit = reader ? dwarf_unit_find(reader, address) : NULL;
    const uint8_t *checksum = unit ? find_checksum(dwarf_unit_lines(reader, unit), path) : NULL;
    dwarf_reader_return(reader);
    /* A table has checksums for all of its files or none, so compilers fill the gaps with zeros. */
    if (!checksum || memcmp(checksum, NONE, SOURCE_MD5_SIZE) == 0)
        return false;
    memcpy(md5, checksum, SOURCE_MD5_SIZE);
    return true;
}

time_t binary_modification_time(struct binary *binary)
{
    const struct elf_file *file = binary_files(binary)->elf;
    struct jit_file *jit = binary_files(binary)->jit;
    return file ? file->mapping.status.st_mtime : jit ? jit_file_modification_time(jit) : 0;
}

char *binary_source_in_process(struct binary *binary, const char *path)
{
    g_autofree char *root = path[0] == '/' ? process_root_of(&binary->source) : NULL;
    g_autofree char *inside = root ? g_build_filename(root, path, NULL) : NULL;
    struct stat theirs, ours;
    if (!inside || stat(inside, &theirs) != 0 ||
        (stat(path, &ours) == 0 && ours.st_dev == theirs.st_dev && ours.st_ino == theirs.st_ino))
        return NULL;
    return g_steal_pointer(&inside);
}

char *binary_kept_source(struct binary *binary, const char *path)
{
    return kept_path_of_source(&binary->source, path);
}

char *binary_download_source(struct binary *binary, const char *path)
{
    const struct elf_file *file = binary_files(binary)->elf;
    return file ? debuginfod_download(&binary->settings, DOWNLOAD_SOURCE, &file->build_id, path, NULL) : NULL;
}
