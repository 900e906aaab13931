/* The bytes of the sampled functions, and the lines and names that go with their instructions. */
#include "binary/disassembly.h"
#include "binary/machine_code.h"
#include "output/grove/saver.h"

struct instruction_row {
    uint64_t address;
    struct source_location location;
    const char *operand;
    const char *member;
};

/* Cuts sorted ranges down to the bytes that the binary has and that no earlier range holds. */
static GArray *find_chunks(struct binary *binary, const GArray *ranges)
{
    GArray *chunks = g_array_new(FALSE, FALSE, sizeof(struct address_range));
    uint64_t covered = 0;
    for (guint i = 0; i < ranges->len; i++) {
        struct address_range chunk = g_array_index(ranges, struct address_range, i);
        chunk.start = MAX(chunk.start, covered);
        size_t size;
        if (chunk.start >= chunk.end || !binary_code_at(binary, chunk.start, &size))
            continue;
        covered = chunk.end = chunk.start + MIN(size, chunk.end - chunk.start);
        g_array_append_val(chunks, chunk);
    }
    return chunks;
}

static void put_chunks(struct module_saver *module, const GArray *chunks)
{
    put_number(module->section, chunks->len);
    for (guint i = 0; i < chunks->len; i++) {
        const struct address_range *chunk = &g_array_index(chunks, struct address_range, i);
        size_t size;
        put_number(module->section, chunk->start - (i ? chunk[-1].start : 0));
        put_bytes(module->section, binary_code_at(module->binary, chunk->start, &size),
                  chunk->end - chunk->start);
    }
}

/* Most instructions have the line of the one before and name nothing, and those need no row. */
static void add_rows(struct binary *binary, struct address_range chunk, struct arena *names, GArray *rows)
{
    struct arena texts = {0};
    g_autoptr(GArray) instructions = g_array_new(FALSE, FALSE, sizeof(struct instruction));
    binary_disassemble(binary, chunk, SYNTAX_INTEL, &texts, instructions, NULL);
    struct source_location previous = {0};
    for (guint i = 0; i < instructions->len; i++) {
        const struct instruction *instruction = &g_array_index(instructions, struct instruction, i);
        const struct instruction_row row = {instruction->address, binary_locate(binary, instruction->address),
                                            arena_string(names, instruction->operand_name),
                                            arena_string(names, instruction->member)};
        if (!i || row.operand || row.member || !source_locations_equal(row.location, previous))
            g_array_append_val(rows, row);
        previous = row.location;
    }
    arena_deinit(&texts);
}

static void put_rows(struct module_saver *module, const GArray *rows)
{
    put_number(module->section, rows->len);
    for (guint i = 0; i < rows->len; i++) {
        const struct instruction_row *row = &g_array_index(rows, struct instruction_row, i);
        put_number(module->section, row->address - (i ? row[-1].address : 0));
        module_saver_put_location(module, row->location, row->address);
        put_string(module->section, row->operand);
        put_string(module->section, row->member);
    }
}

void save_instructions(struct module_saver *module, const GArray *ranges)
{
    const struct machine machine = binary_machine(module->binary);
    put_number(module->section, machine.elf_machine);
    put_number(module->section, machine.is_64_bit);
    put_number(module->section, machine.big_endian);
    g_autoptr(GArray) chunks = find_chunks(module->binary, ranges);
    put_chunks(module, chunks);
    struct arena names = {0};
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(struct instruction_row));
    for (guint i = 0; i < chunks->len && !is_cancelled(module->saver->job->cancel); i++)
        add_rows(module->binary, g_array_index(chunks, struct address_range, i), &names, rows);
    put_rows(module, rows);
    arena_deinit(&names);
}
