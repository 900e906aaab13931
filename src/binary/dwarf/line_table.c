#include "binary/dwarf/line_table.h"

#include <dwarf.h>

enum { NO_FILE = (1 << 29) - 1, LAST_OPCODE = 255 };

struct line_machine {
    struct line_table *table;
    const struct line_source *source;
    const struct range_map *code;
    struct line_header header;
    struct line_row row;
    size_t capacity;
    uint32_t first_row; /* of the open sequence */
    bool runs_backwards;
};

static void start_sequence(struct line_machine *machine)
{
    machine->row =
        (struct line_row){.line = 1, .file = 1, .is_statement = machine->header.starts_as_statement};
    machine->first_row = machine->table->row_count;
    machine->runs_backwards = false;
}

static inline void emit_row(struct line_machine *machine)
{
    struct line_table *table = machine->table;
    if (G_UNLIKELY(table->row_count == machine->capacity)) {
        machine->capacity = MAX(2 * machine->capacity, cursor_left(&machine->header.opcodes) / 4 + 8);
        table->rows = g_renew(struct line_row, table->rows, machine->capacity);
    }
    if (table->row_count > machine->first_row)
        machine->runs_backwards |= machine->row.address < table->rows[table->row_count - 1].address;
    table->rows[table->row_count++] = machine->row;
    machine->row.ends_prologue = false;
}

static void end_sequence(struct line_machine *machine)
{
    struct line_table *table = machine->table;
    machine->row.ends_sequence = true;
    emit_row(machine);
    const struct line_sequence sequence = {machine->first_row, table->row_count - 1};
    const uint64_t start = table->rows[sequence.first_row].address;
    if (!machine->runs_backwards && range_map_find(machine->code, start)) {
        range_map_add(&table->ranges, start, machine->row.address, UINT32_MAX - table->sequences->len);
        g_array_append_val(table->sequences, sequence);
    } else {
        table->row_count = sequence.first_row;
    }
    start_sequence(machine);
}

static void run_extended(struct line_machine *machine, struct cursor *opcodes)
{
    struct cursor operation = cursor_slice(opcodes, cursor_uleb(opcodes));
    const uint8_t opcode = cursor_u8(&operation);
    if (opcode == DW_LNE_end_sequence)
        end_sequence(machine);
    else if (opcode == DW_LNE_define_file)
        line_header_define_file(&machine->header, machine->source, operation, machine->table->files);
    else if (opcode == DW_LNE_set_address)
        machine->row.address = cursor_left(&operation) == 8 ? cursor_u64(&operation) : cursor_u32(&operation);
}

static inline void advance(struct line_machine *machine, uint64_t instructions)
{
    machine->row.address += instructions * machine->header.instruction_size;
}

/* Most operands fit in one byte, and this is the inner loop of the first answer from a unit. */
static inline uint64_t read_operand(struct cursor *opcodes)
{
    return cursor_left(opcodes) && *opcodes->at < 0x80 ? *opcodes->at++ : cursor_uleb(opcodes);
}

static void run_standard(struct line_machine *machine, struct cursor *opcodes, uint8_t opcode)
{
    const struct line_header *header = &machine->header;
    uint64_t file;
    switch (opcode) {
    case DW_LNS_copy:
        emit_row(machine);
        break;
    case DW_LNS_advance_pc:
        advance(machine, read_operand(opcodes));
        break;
    case DW_LNS_advance_line:
        machine->row.line += (uint32_t)cursor_sleb(opcodes);
        break;
    case DW_LNS_set_file:
        file = read_operand(opcodes);
        machine->row.file = MIN(file, NO_FILE);
        break;
    case DW_LNS_negate_stmt:
        machine->row.is_statement = !machine->row.is_statement;
        break;
    case DW_LNS_const_add_pc:
        advance(machine, (LAST_OPCODE - header->opcode_base) / header->line_range);
        break;
    case DW_LNS_fixed_advance_pc:
        machine->row.address += cursor_u16(opcodes);
        break;
    case DW_LNS_set_prologue_end:
        machine->row.ends_prologue = true;
        break;
    default:
        for (unsigned i = 0; i < header->operand_counts[opcode - 1]; i++)
            read_operand(opcodes);
    }
}

static bool run_program(struct line_machine *machine)
{
    struct line_header *header = &machine->header;
    struct cursor *opcodes = &header->opcodes;
    start_sequence(machine);
    while (cursor_left(opcodes) && machine->table->row_count < UINT32_MAX) {
        const uint8_t opcode = cursor_u8(opcodes);
        if (opcode >= header->opcode_base) {
            const uint8_t step = opcode - header->opcode_base;
            advance(machine, step / header->line_range);
            machine->row.line += (uint32_t)(header->line_base + step % header->line_range);
            emit_row(machine);
        } else if (opcode) {
            run_standard(machine, opcodes, opcode);
        } else {
            run_extended(machine, opcodes);
        }
    }
    machine->table->row_count = machine->first_row;
    return !opcodes->failed;
}

bool line_table_init(struct line_table *table, const struct line_source *source, const struct range_map *code)
{
    *table = (struct line_table){.files = g_array_new(false, false, sizeof(struct line_file)),
                                 .sequences = g_array_new(false, false, sizeof(struct line_sequence))};
    struct line_machine machine = {.table = table, .source = source, .code = code};
    const bool intact = line_header_init(&machine.header, source, table->files) && run_program(&machine);
    line_header_deinit(&machine.header);
    table->rows = g_renew(struct line_row, table->rows, table->row_count);
    range_map_finish(&table->ranges);
    return intact;
}

void line_table_deinit(struct line_table *table)
{
    g_clear_pointer(&table->files, g_array_unref);
    g_clear_pointer(&table->sequences, g_array_unref);
    range_map_deinit(&table->ranges);
    g_free(table->rows);
}

const struct line_row *line_table_find(const struct line_table *table, uint64_t address)
{
    const struct range_entry *range = range_map_find(&table->ranges, address);
    if (!range)
        return NULL;
    const struct line_sequence sequence =
        g_array_index(table->sequences, struct line_sequence, UINT32_MAX - range->value);
    uint32_t low = sequence.first_row;
    for (uint32_t count = sequence.last_row - low; count > 1; count -= count / 2)
        low += (table->rows[low + count / 2].address <= address) * (count / 2);
    return &table->rows[low];
}

const char *line_table_path(const struct line_table *table, uint64_t file)
{
    return table->files && file < table->files->len ? g_array_index(table->files, struct line_file, file).path
                                                    : NULL;
}
