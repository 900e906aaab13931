#include "binary/calls/exits.h"

#include "binary/build_checks/frame_pointer.h"
#include "binary/calls/destination.h"
#include "binary/machine_code.h"
#include "binary/symbols/range_map.h"

#include <dwarf.h>

enum { X86_64_RSP = 7, AARCH64_SP = 31 };

void exit_table_init(struct exit_table *table)
{
    *table = (struct exit_table){g_hash_table_new(NULL, NULL),
                                 .scratch = g_array_new(false, false, sizeof(struct exit))};
}

void exit_table_deinit(struct exit_table *table)
{
    g_hash_table_unref(table->functions);
    g_array_unref(table->scratch);
    arena_deinit(&table->storage);
}

static struct function_exits *intern_function(struct exit_table *table, struct binary *binary,
                                              const struct symbol *symbol)
{
    size_t size;
    const uint8_t *code = symbol->range.end ? binary_code_at(binary, symbol->range.start, &size) : NULL;
    struct function_exits *function = code ? g_hash_table_lookup(table->functions, code) : NULL;
    if (code && !function) {
        function = ARENA_NEW(&table->storage, struct function_exits, 1);
        *function = (struct function_exits){
            .binary = binary, .symbol = *symbol, .name_hash = symbol_function_hash(symbol)};
        g_hash_table_insert(table->functions, (void *)code, function);
    }
    return function;
}

struct function_exits *exit_table_find(struct exit_table *table, struct binary *binary, uint64_t address)
{
    struct symbol symbol;
    return binary_find_symbol(binary, address, &symbol) ? intern_function(table, binary, &symbol) : NULL;
}

struct frame_probe {
    bool is_x86;
    bool has_frame;
};

static void probe_frame(Dwarf_Frame *frame, void *data)
{
    struct frame_probe *probe = data;
    Dwarf_Op *cfa;
    size_t count;
    if (dwarf_frame_cfa(frame, &cfa, &count) == 0 && count == 1 && cfa->atom == DW_OP_bregx)
        probe->has_frame = cfa->number != (probe->is_x86 ? X86_64_RSP : AARCH64_SP) ||
                           cfa->number2 > (probe->is_x86 ? sizeof(uint64_t) : 0);
}

/* A tail call gives up the frame first, so a computed jump that keeps it is a switch statement. */
static bool stays_inside(struct binary *binary, const struct branch_walk *walk, struct address_range range,
                         const struct branch *branch)
{
    if (branch->is_call)
        return false;
    if (branch->operand == OPERAND_DIRECT)
        return address_range_holds(range, branch->target);
    struct frame_probe probe = {.is_x86 = walk->is_x86};
    if (branch->operand == OPERAND_COMPUTED)
        binary_with_frame(binary, branch->last_byte, probe_frame, &probe);
    return probe.has_frame;
}

static void read_exits(struct exit_table *table, struct function_exits *function)
{
    struct binary *binary = function->binary;
    const struct address_range range = function->symbol.range;
    GArray *exits = g_array_set_size(table->scratch, 0);
    struct branch_walk walk;
    struct branch branch;
    bool has_calls = false;
    for (branch_walk_init(&walk, binary, range); branch_walk_next(&walk, &branch);) {
        if (branch.operand == OPERAND_ADDRESS || stays_inside(binary, &walk, range, &branch))
            continue;
        const struct exit exit = {.branch = branch};
        g_array_append_vals(exits, &exit, 1);
        has_calls |= branch.is_call;
        function->has_jumps |= !branch.is_call;
    }
    function->state = walk.failed ? EXITS_UNREADABLE : EXITS_READ;
    function->hides_its_caller = has_calls && function_omits_frame_pointer(binary, range.start);
    function->count = exits->len;
    function->exits =
        exits->len ? arena_copy(&table->storage, exits->data, exits->len * sizeof(struct exit)) : NULL;
}

bool exit_table_read(struct exit_table *table, struct function_exits *function)
{
    if (function->state == EXITS_UNREAD)
        read_exits(table, function);
    return function->state == EXITS_READ;
}

const struct exit *exit_table_follow(struct exit_table *table, const struct function_exits *function,
                                     uint32_t index)
{
    struct exit *exit = &function->exits[index];
    if (!exit->is_followed) {
        const struct destination to = branch_destination(function->binary, &exit->branch);
        exit->target = intern_function(table, function->binary, &to.function);
        exit->import = to.import;
        exit->is_followed = true;
    }
    return exit;
}
