#include "binary/elf/elf_file.h"

#include <pthread.h>

/* A process may have only some 65,000 mappings, and `perf inject --jit` writes a file for each method. */
enum { LARGEST_COPIED_FILE = 64 << 10 };

static void initialize_libelf(void)
{
    elf_version(EV_CURRENT);
}

Elf *elf_begin_in_memory(const uint8_t *bytes, size_t size)
{
    static pthread_once_t initialized = PTHREAD_ONCE_INIT;
    pthread_once(&initialized, initialize_libelf);
    return elf_memory((char *)bytes, size);
}

bool elf_has_magic(const uint8_t *bytes, size_t size)
{
    return size >= SELFMAG && memcmp(bytes, ELFMAG, SELFMAG) == 0;
}

static const uint8_t *bytes_at(struct elf_file *file, uint64_t offset, uint64_t size)
{
    if (offset <= file->size && size <= file->size - offset)
        return file->bytes + offset;
    file->damaged |= size > 0;
    return NULL;
}

struct build_id elf_notes_build_id(struct cursor notes)
{
    while (cursor_left(&notes)) {
        const uint64_t name_size = cursor_u32(&notes);
        const uint64_t size = cursor_u32(&notes);
        const uint32_t type = cursor_u32(&notes);
        const uint8_t *name = cursor_take(&notes, (name_size + 3) & ~3ULL);
        const uint8_t *content = cursor_take(&notes, size);
        if (!notes.failed && type == NT_GNU_BUILD_ID && name_size == 4 && memcmp(name, "GNU", 4) == 0)
            return build_id_from_whole(content, size);
        cursor_take(&notes, -size & 3);
    }
    return (struct build_id){0};
}

static void read_notes(struct elf_file *file, const uint8_t *bytes, size_t size)
{
    if (bytes && !file->build_id.size)
        file->build_id = elf_notes_build_id(cursor_over(bytes, size, file->swap));
}

static struct elf_section read_section(struct elf_file *file, Elf *elf, size_t index,
                                       const struct elf_section *names)
{
    GElf_Shdr header;
    if (!gelf_getshdr(elf_getscn(elf, index), &header))
        return (struct elf_section){.name = ""};
    const char *name = names ? elf_section_string(names, header.sh_name) : NULL;
    const bool in_file = header.sh_type != SHT_NOBITS && header.sh_type != SHT_NULL;
    return (struct elf_section){
        .name = name ? name : "",
        .type = header.sh_type,
        .link = header.sh_link,
        .flags = header.sh_flags,
        .address = header.sh_addr,
        .size = header.sh_size,
        .bytes = in_file ? bytes_at(file, header.sh_offset, header.sh_size) : NULL,
    };
}

static void read_sections(struct elf_file *file, Elf *elf)
{
    size_t count, names_index;
    if (elf_getshdrnum(elf, &count) != 0 || elf_getshdrstrndx(elf, &names_index) != 0 || !count) {
        file->damaged |= file->header.e_shoff != 0;
        return;
    }
    const struct elf_section names = read_section(file, elf, names_index, NULL);
    file->damaged |= names.type != SHT_STRTAB || !elf_section_string(&names, 0);
    file->sections = g_new(struct elf_section, count);
    file->section_count = count;
    for (size_t i = 0; i < count; i++) {
        const struct elf_section section = file->sections[i] = read_section(file, elf, i, &names);
        if (section.type == SHT_NOTE)
            read_notes(file, section.bytes, section.size);
        file->debug_only |= section.type == SHT_NOBITS && strcmp(section.name, ".text") == 0;
    }
}

/* Splitting off a debug file loses the offsets. Linkers put each segment at the first offset that is
 * congruent to its address, which gives them back as far as the code goes. */
static void restore_offset(const struct elf_file *file, GElf_Phdr *header)
{
    const struct segment *previous = file->segment_count ? &file->segments[file->segment_count - 1] : NULL;
    const uint64_t first_free = previous ? previous->offset + previous->size : 0;
    header->p_offset = first_free + (header->p_vaddr - first_free) % MAX(header->p_align, 1);
    header->p_filesz = header->p_memsz;
}

static void read_segments(struct elf_file *file, Elf *elf)
{
    size_t count;
    if (elf_getphdrnum(elf, &count) != 0)
        return;
    file->segments = g_new0(struct segment, count);
    GElf_Phdr header;
    for (size_t i = 0; i < count && gelf_getphdr(elf, (int)i, &header); i++) {
        if (header.p_type == PT_NOTE && !file->section_count)
            read_notes(file, bytes_at(file, header.p_offset, header.p_filesz), header.p_filesz);
        if (header.p_type != PT_LOAD)
            continue;
        if (file->debug_only)
            restore_offset(file, &header);
        file->segments[file->segment_count++] =
            (struct segment){header.p_offset, header.p_vaddr, header.p_filesz, header.p_flags & PF_X};
    }
}

static struct elf_file *read_headers(struct elf_file *file)
{
    Elf *elf = elf_has_magic(file->bytes, file->size) ? elf_begin_in_memory(file->bytes, file->size) : NULL;
    if (elf && gelf_getehdr(elf, &file->header)) {
        file->is_64_bit = file->header.e_ident[EI_CLASS] == ELFCLASS64;
        file->swap = (file->header.e_ident[EI_DATA] == ELFDATA2MSB) != (G_BYTE_ORDER == G_BIG_ENDIAN);
        read_sections(file, elf);
        read_segments(file, elf);
    } else {
        g_clear_pointer(&file, elf_file_free);
    }
    elf_end(elf);
    return file;
}

struct elf_file *elf_file_from_mapping(struct mapped_file *mapping)
{
    struct elf_file *file = g_new(struct elf_file, 1);
    *file = (struct elf_file){
        .path = g_strdup(mapping->path), .bytes = mapping->bytes, .size = mapping->size, .mapping = *mapping};
    if (file->size <= LARGEST_COPIED_FILE) {
        file->bytes = g_memdup2(mapping->bytes, mapping->size);
        file->mapping =
            (struct mapped_file){.path = g_steal_pointer(&mapping->path), .status = mapping->status};
        mapped_file_close(mapping);
    }
    *mapping = (struct mapped_file){0};
    return read_headers(file);
}

struct elf_file *elf_file_from_memory(const char *description, void *bytes, size_t size)
{
    struct elf_file *file = g_new0(struct elf_file, 1);
    file->path = g_strdup(description);
    file->bytes = bytes;
    file->size = size;
    return read_headers(file);
}

struct elf_file *elf_file_open(const char *path)
{
    struct mapped_file mapping;
    return mapped_file_open(&mapping, path, NULL) ? elf_file_from_mapping(&mapping) : NULL;
}

void elf_file_free(struct elf_file *file)
{
    if (!file)
        return;
    if (!file->mapping.bytes)
        g_free((void *)file->bytes);
    mapped_file_close(&file->mapping);
    g_free(file->sections);
    g_free(file->segments);
    g_free(file->path);
    g_free(file);
}

const struct elf_section *elf_file_section(const struct elf_file *file, const char *name)
{
    for (size_t i = 0; file && i < file->section_count; i++)
        if (file->sections[i].bytes && strcmp(file->sections[i].name, name) == 0)
            return &file->sections[i];
    return NULL;
}

const struct elf_section *elf_file_section_of_type(const struct elf_file *file, uint32_t type)
{
    for (size_t i = 0; file && i < file->section_count; i++)
        if (file->sections[i].bytes && file->sections[i].type == type)
            return &file->sections[i];
    return NULL;
}

const struct elf_section *elf_file_debug_section(const struct elf_file *file, const char *name)
{
    g_autofree char *plain = g_strconcat(".debug_", name, NULL);
    g_autofree char *compressed = g_strconcat(".zdebug_", name, NULL);
    const struct elf_section *section = elf_file_section(file, plain);
    return section ? section : elf_file_section(file, compressed);
}

struct cursor elf_section_cursor(const struct elf_file *file, const struct elf_section *section)
{
    if (!section || !section->bytes)
        return cursor_over(NULL, 0, false);
    return cursor_over(section->bytes, section->size, file->swap);
}

const char *elf_section_string(const struct elf_section *section, uint64_t offset)
{
    if (!section->bytes || offset >= section->size || section->bytes[section->size - 1])
        return NULL;
    return (const char *)section->bytes + offset;
}
