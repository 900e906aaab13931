#include "binary/elf/frame_index.h"

#include "base/containers/key_map.h"

#include <dwarf.h>
#include <elfutils/libdw.h>

enum { ENCODING_FORMAT = 0x0f, ENCODING_BASE = 0x70, LENGTH_SIZE = 4 };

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

static uint8_t read_address_encoding(const struct elf_file *file, const Dwarf_CIE *cie)
{
    if (cie->augmentation[0] != 'z')
        return DW_EH_PE_absptr;
    struct cursor data = cursor_over(cie->augmentation_data, cie->augmentation_data_size, file->swap);
    for (const char *letter = cie->augmentation + 1; *letter; letter++) {
        if (*letter == 'R')
            return cursor_u8(&data);
        if (*letter == 'P')
            read_number(file, &data, cursor_u8(&data));
        else if (*letter == 'L')
            cursor_u8(&data);
    }
    return DW_EH_PE_absptr;
}

static void read_fde(struct frame_scan *scan, const Dwarf_FDE *fde)
{
    const uint32_t encoding = key_map_get(&scan->encodings, fde->CIE_pointer);
    const uint32_t base = encoding & ENCODING_BASE;
    if (encoding == KEY_MAP_ABSENT || (base != DW_EH_PE_absptr && base != DW_EH_PE_pcrel))
        return;
    struct cursor fields = cursor_over(fde->start, (size_t)(fde->end - fde->start), scan->file->swap);
    uint64_t start = base ? scan->section->address + (uint64_t)(fde->start - scan->section->bytes) : 0;
    start += read_number(scan->file, &fields, encoding);
    const uint64_t size = read_number(scan->file, &fields, encoding);
    if (!fields.failed && start)
        range_map_add(scan->ranges, start, start + size, (uint32_t)scan->ranges->count);
}

void frame_index_read(const struct elf_file *file, struct range_map *ranges)
{
    struct frame_scan scan = {file, elf_file_section(file, ".eh_frame"), {0}, ranges};
    const struct cursor entries = elf_section_cursor(file, scan.section);
    Elf_Data data = {.d_buf = (void *)entries.at, .d_size = cursor_left(&entries)};
    /* libdw steps over an entry that it cannot read, unless its length is at fault. */
    for (Dwarf_Off offset = 0, next; scan.section && offset < data.d_size; offset = next) {
        Dwarf_CFI_Entry entry;
        const bool is_terminator =
            data.d_size - offset >= LENGTH_SIZE && load_u32(entries.at + offset, false) == 0;
        next = is_terminator ? offset + LENGTH_SIZE : data.d_size;
        if (is_terminator || dwarf_next_cfi(file->header.e_ident, &data, true, offset, &next, &entry) != 0)
            continue;
        if (dwarf_cfi_cie_p(&entry))
            key_map_set(&scan.encodings, offset, read_address_encoding(file, &entry.cie));
        else
            read_fde(&scan, &entry.fde);
    }
    key_map_deinit(&scan.encodings);
    range_map_finish(ranges);
}

static void lengthen_entry(uint8_t *entry, size_t length, bool swap)
{
    const uint32_t field = swap ? __builtin_bswap32((uint32_t)length) : (uint32_t)length;
    memcpy(entry, &field, sizeof field);
}

uint8_t *frame_entries_join(const struct elf_file *file, const struct elf_section *section)
{
    struct cursor entries = elf_section_cursor(file, section);
    uint8_t *copy = NULL;
    size_t last = SIZE_MAX;
    for (bool follows_terminator = false; cursor_left(&entries) >= LENGTH_SIZE;) {
        const size_t offset = (size_t)(entries.at - section->bytes);
        const uint32_t length = cursor_u32(&entries);
        if (length && follows_terminator && last != SIZE_MAX) {
            copy = copy ? copy : g_memdup2(section->bytes, section->size);
            lengthen_entry(copy + last, offset - last - LENGTH_SIZE, file->swap);
        }
        cursor_take(&entries, length);
        follows_terminator = length == 0;
        last = length ? offset : last;
    }
    return copy;
}
