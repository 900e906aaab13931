#include "binary/dwarf/split_unit.h"

#include "binary/dwarf/die.h"

#include <fcntl.h>
#include <unistd.h>

static bool is_regular(const char *path)
{
    return g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

static char *path_from(const char *folder, const char *path)
{
    return g_build_filename(g_path_is_absolute(path) ? "" : folder, path, NULL);
}

/* libdw opens whatever the names lead to, and would wait for ever on a FIFO. */
static bool is_found_from_binary(const struct elf_file *file, const char *name, const char *compiled_path)
{
    g_autofree char *real_path = realpath(file->path, NULL);
    if (!real_path || file->damaged)
        return false;
    g_autofree char *folder = g_path_get_dirname(real_path);
    g_autofree char *first = path_from(folder, name), *second = path_from(folder, compiled_path);
    if (!g_file_test(first, G_FILE_TEST_EXISTS))
        return is_regular(second);
    return is_regular(first) && (is_regular(second) || !g_file_test(second, G_FILE_TEST_EXISTS));
}

static uint64_t unit_id(Dwarf_CU *unit)
{
    uint64_t id = 0;
    dwarf_cu_info(unit, NULL, NULL, NULL, NULL, &id, NULL, NULL);
    return id;
}

/* libdw looks in the binary's folder only if it was given a descriptor, from which it learns the path. */
static Dwarf_CU *reopen_on_disk(struct dwarf_reader *reader, Dwarf_Die *skeleton)
{
    const int descriptor =
        reader->on_disk ? -1 : open(reader->store->file->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor >= 0) {
        reader->on_disk = dwarf_begin(descriptor, DWARF_C_READ);
        close(descriptor);
    }
    Dwarf_Die twin;
    return dwarf_offdie(reader->on_disk, dwarf_dieoffset(skeleton), &twin) &&
                   unit_id(twin.cu) == unit_id(skeleton->cu)
               ? twin.cu
               : NULL;
}

/* The skeleton, in a handle from which libdw reaches its .dwo file; or NULL. */
static Dwarf_CU *find_linkable_skeleton(struct dwarf_reader *reader, Dwarf_Die *skeleton)
{
    const char *name = die_string(skeleton, DW_AT_dwo_name);
    if (!name)
        name = die_string(skeleton, DW_AT_GNU_dwo_name);
    if (!name)
        return NULL;
    const char *directory = die_string(skeleton, DW_AT_comp_dir);
    g_autofree char *path = path_from(directory ? directory : "", name);
    if (g_path_is_absolute(path) && is_regular(path))
        return skeleton->cu;
    return is_found_from_binary(reader->store->file, name, path) ? reopen_on_disk(reader, skeleton) : NULL;
}

bool split_unit_find(struct dwarf_reader *reader, Dwarf_Die *skeleton, Dwarf_Die *split)
{
    void *linkable;
    if (!g_hash_table_lookup_extended(reader->split_files, skeleton->cu, NULL, &linkable)) {
        linkable = find_linkable_skeleton(reader, skeleton);
        g_hash_table_insert(reader->split_files, skeleton->cu, linkable);
    }
    return linkable && dwarf_cu_info(linkable, NULL, NULL, NULL, split, NULL, NULL, NULL) == 0 && split->addr;
}
