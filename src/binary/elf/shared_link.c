#include "binary/elf/shared_link.h"

/* Both ends of a link have this section, with one checksum. */
static struct shared_link read_debug_sup(const struct elf_file *file, bool of_shared_file)
{
    enum { VERSION = 5 };
    const struct elf_section *section = elf_file_section(file, ".debug_sup");
    if (!section)
        return (struct shared_link){0};
    struct cursor fields = elf_section_cursor(file, section);
    const uint16_t version = cursor_u16(&fields);
    const bool is_shared_file = cursor_u8(&fields);
    struct shared_link link = {.path = cursor_string(&fields), .is_dwarf_5 = true};
    const struct cursor checksum = cursor_slice(&fields, cursor_uleb(&fields));
    if (!fields.failed && version == VERSION && is_shared_file == of_shared_file)
        link.id = build_id_from_whole(checksum.at, cursor_left(&checksum));
    return link;
}

struct shared_link shared_link_read(const struct elf_file *file)
{
    const struct elf_section *section = elf_file_section(file, ".gnu_debugaltlink");
    if (!section)
        return read_debug_sup(file, false);
    struct cursor fields = elf_section_cursor(file, section);
    const char *path = cursor_string(&fields);
    return (struct shared_link){.path = path, .id = build_id_from_whole(fields.at, cursor_left(&fields))};
}

struct build_id shared_link_id_of(const struct elf_file *file)
{
    return file->build_id.size ? file->build_id : read_debug_sup(file, true).id;
}
