#include "binary/elf/frame_index.h"

#include "base/key_map.h"

#include <dwarf.h>

enum { ENCODING_FORMAT = 0x0f, ENCODING_BASE = 0x70 };

struct frame_scan {
    const struct elf_file *file;
    const struct elf_section *section;
    struct key_map encodings; /* from the offset of a CIE to how its FDEs write addresses */
    struct range_map *ranges;
};

static uint64_t read_number(const struct elf_file *file, struct cursor *cursor, uint32_t encoding)
{
    switch (encoding & ENCODING_FORMAT) {
    case DW_EH_PE_absptr:
        return elf_read_word(file, cursor);
    case DW_EH_PE_uleb128:
        return cursor_uleb(cursor);
    case DW_EH_PE_sleb128:
        return (uint64_t)cursor_sleb(cursor);
    case DW_EH_PE_udata2:
        return cursor_u16(cursor);
    case DW_EH_PE_sdata2:
        return (uint64_t)(int16_t)cursor_u16(cursor);
    case DW_EH_PE_udata4:
        return cursor_u32(cursor);
    case DW_EH_PE_sdata4:
        return (uint64_t)(int32_t)cursor_u32(cursor);
    default:
        return cursor_u64(cursor);
    }
}

static uint8_t read_address_encoding(const struct elf_file *file, struct cursor *cie)
{
    const uint8_t version = cursor_u8(cie);
    const char *augmentation = cursor_string(cie);
    if (*augmentation != 'z')
        return DW_EH_PE_absptr;
    cursor_uleb(cie); /* code alignment */
    cursor_sleb(cie); /* data alignment */
    if (version == 1) /* return address register */
        cursor_u8(cie);
    else
        cursor_uleb(cie);
    cursor_uleb(cie); /* size of the augmentation data */
    for (const char *letter = augmentation + 1; *letter; letter++) {
        if (*letter == 'R')
            return cursor_u8(cie);
        if (*letter == 'P')
            read_number(file, cie, cursor_u8(cie));
        else if (*letter == 'L')
            cursor_u8(cie);
    }
    return DW_EH_PE_absptr;
}

static void read_fde(struct frame_scan *scan, struct cursor *fde, uint64_t cie_offset)
{
    const uint32_t encoding = key_map_get(&scan->encodings, cie_offset);
    const uint32_t base = encoding & ENCODING_BASE;
    if (encoding == KEY_MAP_ABSENT || (base != DW_EH_PE_absptr && base != DW_EH_PE_pcrel))
        return;
    uint64_t start = base ? scan->section->address + (uint64_t)(fde->at - scan->section->bytes) : 0;
    start += read_number(scan->file, fde, encoding);
    const uint64_t size = read_number(scan->file, fde, encoding);
    if (!fde->failed && start)
        range_map_add(scan->ranges, start, start + size, (uint32_t)scan->ranges->count);
}

void frame_index_read(const struct elf_file *file, struct range_map *ranges)
{
    struct frame_scan scan = {file, elf_file_section(file, ".eh_frame"), {0}, ranges};
    struct cursor entries = elf_section_cursor(file, scan.section);
    while (scan.section && cursor_left(&entries)) {
        const uint64_t offset = (uint64_t)(entries.at - scan.section->bytes);
        struct cursor entry = cursor_slice(&entries, cursor_u32(&entries));
        const uint32_t distance_to_cie = cursor_u32(&entry);
        if (distance_to_cie)
            read_fde(&scan, &entry, offset + sizeof(uint32_t) - distance_to_cie);
        else if (!entry.failed)
            key_map_set(&scan.encodings, offset, read_address_encoding(file, &entry));
    }
    key_map_deinit(&scan.encodings);
    range_map_finish(ranges);
}
