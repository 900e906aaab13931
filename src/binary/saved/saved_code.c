/* The instructions of a saved module's sampled functions. */
#include "binary/saved/private_fields.h"

struct chunk {
    uint64_t start;
    struct cursor bytes;
};

/* Its location also holds for the instructions up to the next row. */
struct instruction_row {
    uint64_t address;
    const struct source_location *location;
    struct instruction_names names;
};

static void read_code(struct saved_module *module, struct section_reader *section)
{
    struct saved_part *part = &module->code;
    saved_read_outlines(module, section);
    module->machine.elf_machine = (uint16_t)get_below(section, UINT16_MAX + 1);
    module->machine.is_64_bit = get_below(section, 2);
    module->machine.big_endian = get_below(section, 2);
    sorted_rows_begin(&module->chunks, part, sizeof(struct chunk));
    for (uint32_t i = 0; i < module->chunks.count; i++) {
        struct chunk *chunk = sorted_rows_get(&module->chunks, part, i);
        chunk->bytes = get_bytes(section);
        if (!section_expect(section, cursor_left(&chunk->bytes) <= UINT64_MAX - chunk->start))
            chunk->bytes = (struct cursor){0};
    }
    sorted_rows_begin(&module->instructions, part, sizeof(struct instruction_row));
    for (uint32_t i = 0; i < module->instructions.count; i++) {
        struct instruction_row *row = sorted_rows_get(&module->instructions, part, i);
        row->location = saved_part_get_location(part);
        row->names.operand = get_string(section);
        row->names.member = get_string(section);
    }
}

void saved_load_code(struct saved_module *module)
{
    saved_part_load(module, &module->code, read_code);
}

struct machine saved_machine(struct saved_module *module)
{
    saved_load_code(module);
    return module->machine;
}

const uint8_t *saved_code_at(struct saved_module *module, uint64_t address, size_t *size)
{
    saved_load_code(module);
    const struct chunk *chunk = sorted_rows_find(&module->chunks, address);
    if (!chunk || address - chunk->start >= cursor_left(&chunk->bytes))
        return NULL;
    *size = cursor_left(&chunk->bytes) - (address - chunk->start);
    return chunk->bytes.at + (address - chunk->start);
}

struct source_location saved_locate(struct saved_module *module, uint64_t address)
{
    const struct source_location *sampled = saved_locate_sampled(module, address);
    if (sampled)
        return *sampled;
    size_t size;
    const struct instruction_row *row =
        saved_code_at(module, address, &size) ? sorted_rows_find(&module->instructions, address) : NULL;
    return row ? *row->location : (struct source_location){0};
}

struct instruction_names saved_instruction_names(struct saved_module *module, uint64_t address)
{
    saved_load_code(module);
    const struct instruction_row *row = sorted_rows_find(&module->instructions, address);
    return row && row->address == address ? row->names : (struct instruction_names){0};
}
