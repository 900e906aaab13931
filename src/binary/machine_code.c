#include "binary/machine_code.h"

#include "binary/dwarf/image.h"
#include "binary/elf/frame_index.h"
#include "binary/state/private_fields.h"

#include <stdlib.h>

/* libdw's view of the call frame information. Each table is opened when it is first needed. */
struct frame_tables {
    pthread_mutex_t lock;
    bool eh_frame_opened;
    Elf *elf;
    Dwarf_CFI *eh_frame;
    bool terminators_sought;
    uint8_t *joined_entries; /* .eh_frame without its inner terminators, if it has any */
    bool debug_frame_opened;
    struct dwarf_image *image;
    struct dwarf_handle handle;
    Dwarf_CFI *debug_frame;
};

static struct jit_dump *dump_of(struct binary *binary)
{
    const struct jit_file *jit = binary_files(binary)->jit;
    return jit ? jit->dump : NULL;
}

struct machine binary_machine(struct binary *binary)
{
    if (binary->source.saved)
        return saved_machine(binary->source.saved);
    if (dump_of(binary)) {
        const struct jit_dump_header header = jit_dump_header(dump_of(binary));
        return (struct machine){header.elf_machine,
                                header.elf_machine != EM_386 && header.elf_machine != EM_ARM,
                                header.big_endian};
    }
    const struct elf_file *file = binary_files(binary)->elf;
    if (!file)
        return (struct machine){.elf_machine = EM_NONE};
    return (struct machine){file->header.e_machine, file->is_64_bit,
                            file->header.e_ident[EI_DATA] == ELFDATA2MSB};
}

bool binary_is_go(struct binary *binary)
{
    return binary_files(binary)->is_go;
}

uint64_t binary_entry_point(struct binary *binary)
{
    const struct elf_file *file = binary_files(binary)->elf;
    return file ? file->header.e_entry : 0;
}

static const uint8_t *code_in(const struct elf_file *file, const struct segment *segment, uint64_t address,
                              size_t *size)
{
    const uint64_t skipped = address - segment->address;
    if (segment->offset > file->size)
        return NULL;
    const uint64_t present = MIN(segment->size, file->size - segment->offset);
    if (skipped >= present)
        return NULL;
    *size = present - skipped;
    return file->bytes + segment->offset + skipped;
}

const uint8_t *binary_code_at(struct binary *binary, uint64_t address, size_t *size)
{
    const struct elf_file *file = binary_files(binary)->elf;
    *size = 0;
    if (binary->source.saved)
        return saved_code_at(binary->source.saved, address, size);
    if (dump_of(binary))
        return jit_dump_code(dump_of(binary), address, size);
    if (!file || file->debug_only)
        return NULL;
    for (size_t i = 0; i < file->segment_count; i++) {
        const uint8_t *code = code_in(file, &file->segments[i], address, size);
        if (code)
            return code;
    }
    /* A kernel module has no segments. */
    const struct elf_section *text = file->segment_count ? NULL : elf_file_section(file, ".text");
    if (!text)
        return NULL;
    const struct segment segment = {(uint64_t)(text->bytes - file->bytes), text->address, text->size, true};
    return code_in(file, &segment, address, size);
}

struct frame_tables *frame_tables_new(void)
{
    struct frame_tables *tables = g_new0(struct frame_tables, 1);
    pthread_mutex_init(&tables->lock, NULL);
    return tables;
}

void frame_tables_free(struct frame_tables *tables)
{
    if (tables->eh_frame)
        dwarf_cfi_end(tables->eh_frame);
    elf_end(tables->elf);
    g_free(tables->joined_entries);
    dwarf_handle_close(&tables->handle);
    dwarf_image_free(tables->image);
    pthread_mutex_destroy(&tables->lock);
    g_free(tables);
}

static Dwarf_CFI *open_eh_frame(struct frame_tables *tables, const struct elf_file *file)
{
    if (!tables->eh_frame_opened) {
        tables->eh_frame_opened = true;
        tables->elf = elf_begin_in_memory(file->bytes, file->size);
        tables->eh_frame = dwarf_getcfi_elf(tables->elf);
    }
    return tables->eh_frame;
}

/* Without a search table in .eh_frame_hdr, libdw reads the entries in turn and stops at the first terminator.
 * So once a look-up has failed, it is given a copy that has none. NULL if that would change nothing. */
static Dwarf_CFI *reopen_eh_frame(struct frame_tables *tables, const struct elf_file *file)
{
    const struct elf_section *section = elf_file_section(file, ".eh_frame");
    if (tables->terminators_sought || !tables->eh_frame || !section)
        return NULL;
    tables->terminators_sought = true;
    tables->joined_entries = frame_entries_join(file, section);
    Elf_Data *data = elf_rawdata(elf_getscn(tables->elf, (size_t)(section - file->sections)), NULL);
    if (!tables->joined_entries || !data || data->d_size != section->size)
        return NULL;
    dwarf_cfi_end(tables->eh_frame);
    data->d_buf = tables->joined_entries;
    return tables->eh_frame = dwarf_getcfi_elf(tables->elf);
}

static Dwarf_CFI *open_debug_frame(struct binary *binary, const struct elf_file *file)
{
    struct frame_tables *tables = binary->frame_tables;
    if (tables->debug_frame_opened)
        return tables->debug_frame;
    tables->debug_frame_opened = true;
    if (!elf_file_debug_section(file, "frame"))
        file = binary_debug_file(binary);
    if (!elf_file_debug_section(file, "frame"))
        return NULL;
    tables->image = dwarf_image_new(file, false);
    if (dwarf_image_fill(tables->image, 1U << SECTION_FRAME) &&
        dwarf_handle_open(&tables->handle, tables->image))
        tables->debug_frame = dwarf_getcfi(tables->handle.dwarf);
    else
        binary_report_damage(binary, "the call frame information in %s cannot be read", file->path);
    return tables->debug_frame;
}

static Dwarf_Frame *find_frame(Dwarf_CFI *table, uint64_t address)
{
    Dwarf_Frame *frame;
    return table && dwarf_cfi_addrframe(table, address, &frame) == 0 ? frame : NULL;
}

bool binary_with_frame(struct binary *binary, uint64_t address, void (*use)(Dwarf_Frame *frame, void *data),
                       void *data)
{
    const struct elf_file *file = binary_files(binary)->elf;
    if (!file || file->header.e_type == ET_REL)
        return false;
    HOLD_LOCK(&binary->frame_tables->lock);
    Dwarf_Frame *frame = find_frame(open_eh_frame(binary->frame_tables, file), address);
    if (!frame)
        frame = find_frame(reopen_eh_frame(binary->frame_tables, file), address);
    if (!frame)
        frame = find_frame(open_debug_frame(binary, file), address);
    if (!frame)
        return false;
    use(frame, data);
    free(frame);
    return true;
}
