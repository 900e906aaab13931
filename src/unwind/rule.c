#include "unwind/rule.h"

#include "binary/code/go_runtime.h"
#include "binary/machine_code.h"
#include "unwind/roots.h"

#include <dwarf.h>
#include <elf.h>

enum { LONGEST_EXPRESSION = 256, LIBDW_OPERATION_ROOM = 3 };

/* libdw's answers for one address. They point into this and into the Dwarf_Frame. */
struct frame_description {
    struct full_rule rule;
    struct register_rule registers[REGISTER_COUNT];
    Dwarf_Op room[REGISTER_COUNT][LIBDW_OPERATION_ROOM];
};

struct rule_request {
    const struct target *target;
    struct arena *arena;
    struct rule rule;
};

static bool is_cfa_itself(struct expression location)
{
    return location.count == 2 && location.operations[0].atom == DW_OP_call_frame_cfa &&
           location.operations[1].atom == DW_OP_stack_value;
}

/* False if the frame has no caller to be found. */
static bool describe_register(const struct target *target, Dwarf_Frame *frame, unsigned number,
                              struct frame_description *description)
{
    Dwarf_Op *operations = NULL;
    size_t count = 0;
    if (dwarf_frame_register(frame, (int)number, description->room[number], &operations, &count) != 0 ||
        count > LONGEST_EXPRESSION)
        return false;
    /* libdw calls registers undefined that the CFI merely does not mention, so those count as unchanged. */
    const bool is_undefined = operations != NULL;
    if (count == 0 || !operations)
        return number != description->rule.return_register ||
               (!is_undefined && number != target->pc_register);
    const struct expression location = {operations, count};
    if (number != target->sp_register || !is_cfa_itself(location))
        description->registers[description->rule.register_count++] = (struct register_rule){number, location};
    return true;
}

static bool describe_frame(const struct target *target, Dwarf_Frame *frame,
                           struct frame_description *description)
{
    struct full_rule *rule = &description->rule;
    *rule = (struct full_rule){.registers = description->registers};
    rule->return_register = (unsigned)dwarf_frame_info(frame, NULL, NULL, &rule->is_signal_frame);
    Dwarf_Op *operations = NULL;
    if (rule->return_register > target->pc_register ||
        dwarf_frame_cfa(frame, &operations, &rule->cfa.count) != 0 || rule->cfa.count == 0 ||
        rule->cfa.count > LONGEST_EXPRESSION)
        return false;
    rule->cfa.operations = operations;
    for (unsigned number = 0; number <= target->pc_register; number++)
        if (!describe_register(target, frame, number, description))
            return false;
    return true;
}

static bool compact_register(const struct target *target, const struct register_rule *saved,
                             struct rule *rule)
{
    const Dwarf_Op *operations = saved->location.operations;
    if (saved->location.count != 2 || operations[0].atom != DW_OP_call_frame_cfa ||
        operations[1].atom != DW_OP_plus_uconst)
        return false;
    const uint64_t distance = -operations[1].number;
    if (distance % WORD_SIZE || (distance / WORD_SIZE) >> SLOT_DEPTH_BITS ||
        saved->number >> SLOT_REGISTER_BITS || saved->number == target->sp_register)
        return false;
    rule->slots[rule->slot_count++] = (struct saved_slot){saved->number, distance / WORD_SIZE};
    return true;
}

static bool compact_rule(const struct target *target, const struct full_rule *full, struct rule *rule)
{
    const Dwarf_Op *cfa = full->cfa.operations;
    if (full->is_signal_frame || full->return_register != target->return_register ||
        full->register_count > COMPACT_SLOT_LIMIT || full->cfa.count != 1 || cfa->atom != DW_OP_bregx ||
        cfa->number >= REGISTER_COUNT || (int64_t)cfa->number2 != (int32_t)cfa->number2)
        return false;
    *rule = (struct rule){
        .kind = RULE_COMPACT, .cfa_register = (uint8_t)cfa->number, .cfa_offset = (int32_t)cfa->number2};
    for (unsigned index = 0; index < full->register_count; index++)
        if (!compact_register(target, &full->registers[index], rule))
            return false;
    return true;
}

static void keep_expression(struct expression *expression, struct arena *arena)
{
    expression->operations = arena_copy(arena, expression->operations, expression->count * sizeof(Dwarf_Op));
}

static const struct full_rule *copy_full_rule(const struct full_rule *full, struct arena *arena)
{
    struct full_rule *copy = arena_copy(arena, full, sizeof *full);
    struct register_rule *registers =
        arena_copy(arena, full->registers, full->register_count * sizeof *registers);
    keep_expression(&copy->cfa, arena);
    for (unsigned index = 0; index < full->register_count; index++)
        keep_expression(&registers[index].location, arena);
    copy->registers = registers;
    return copy;
}

static struct rule dead_end(enum truncation cause)
{
    return (struct rule){.kind = RULE_DEAD_END, .dead_end = cause};
}

/* The CFI of the code that starts a thread says that its return address is undefined. */
static bool is_outermost(Dwarf_Frame *frame)
{
    Dwarf_Op room[LIBDW_OPERATION_ROOM];
    Dwarf_Op *operations = NULL;
    size_t count = 0;
    return dwarf_frame_register(frame, dwarf_frame_info(frame, NULL, NULL, NULL), room, &operations,
                                &count) == 0 &&
           count == 0 && operations;
}

static void translate_frame(Dwarf_Frame *frame, void *data)
{
    struct rule_request *request = data;
    struct frame_description description;
    if (!describe_frame(request->target, frame, &description))
        request->rule =
            is_outermost(frame) ? (struct rule){.kind = RULE_OUTERMOST} : dead_end(TRUNCATION_BAD_CFI);
    else if (!compact_rule(request->target, &description.rule, &request->rule))
        request->rule =
            (struct rule){.kind = RULE_FULL, .full = copy_full_rule(&description.rule, request->arena)};
}

bool code_site_read(struct code_site site, unsigned distance, struct code_window *code)
{
    const uint64_t address = site.address + distance;
    for (size_t before = MIN(address, CODE_WINDOW_REACH); site.binary; before--) {
        size_t size = 0;
        const uint8_t *bytes = binary_code_at(site.binary, address - before, &size);
        if (bytes && size + distance > before && size >= before) {
            *code = (struct code_window){bytes + before, before, MIN(size - before, CODE_WINDOW_REACH)};
            return true;
        }
        if (before == 0)
            break;
    }
    return false;
}

bool code_site_read_entry(struct code_site site, struct code_window *code)
{
    struct symbol symbol;
    return binary_find_symbol(site.binary, site.address, &symbol) &&
           code_site_read((struct code_site){site.binary, symbol.range.start}, 0, code);
}

static void inspect_code(const struct target *target, struct code_site site, struct rule *rule)
{
    struct code_window code;
    rule->precedes_signal_return = code_site_read(site, 1, &code) && target->starts_signal_return(code);
    if (rule->kind != RULE_NO_CFI || !code_site_read(site, 0, &code))
        return;
    uint8_t size = 0;
    rule->starts_signal_return = target->starts_signal_return(code);
    rule->has_bare_frame = target->measure_bare_frame(code, &size);
    rule->cfa_offset = size;
}

/* `python -X perf` calls each Python function through a copy of `sub $8, %rsp; call *%rcx; add $8, %rsp;
 * ret`, perhaps after `endbr64`, of which its map gives only the name and the size. Other builds keep a frame
 * pointer. */
static bool describe_python_trampoline(const struct target *target, struct code_site site, struct rule *rule)
{
    enum { PLAIN_SIZE = 11, WITH_ENDBR_SIZE = 15, INSIDE_FRAME = 7 };
    struct symbol symbol;
    if (target != &target_x86_64 || !binary_find_symbol(site.binary, site.address, &symbol) ||
        !symbol.linkage_name || !g_str_has_prefix(symbol.linkage_name, "py::"))
        return false;
    const uint64_t size = symbol.range.end - symbol.range.start;
    const uint64_t left = symbol.range.end - site.address;
    if (size != PLAIN_SIZE && size != WITH_ENDBR_SIZE)
        return false;
    *rule = (struct rule){RULE_COMPACT, .cfa_register = target->sp_register, .slot_count = 1,
                          .cfa_offset = left > 1 && left <= INSIDE_FRAME ? 2 * WORD_SIZE : WORD_SIZE,
                          .slots = {{target->return_register, 1}}};
    return true;
}

struct rule rule_build(const struct target *target, struct code_site site, struct arena *arena)
{
    struct rule_request request = {target, arena, {.kind = RULE_NO_CFI}};
    if (!site.binary)
        return request.rule;
    const struct machine machine = binary_machine(site.binary);
    if (machine.elf_machine != EM_NONE && (machine.elf_machine != target->elf_machine || !machine.is_64_bit))
        return dead_end(machine.is_64_bit ? TRUNCATION_ARCHITECTURE : TRUNCATION_32_BIT);
    if (machine.elf_machine == EM_NONE && describe_python_trampoline(target, site, &request.rule))
        return request.rule;
    if (go_runtime_ends_stack(site.binary, site.address))
        return code_starts_thread(site.binary, site.address) ? (struct rule){.kind = RULE_OUTERMOST}
                                                             : dead_end(TRUNCATION_OTHER_STACK);
    const bool has_cfi = binary_with_frame(site.binary, site.address, translate_frame, &request);
    if (!has_cfi && code_starts_thread(site.binary, site.address))
        return (struct rule){.kind = RULE_OUTERMOST};
    struct code_window entry;
    if (!has_cfi && target->starts_by_realigning && code_site_read_entry(site, &entry) &&
        target->starts_by_realigning(entry))
        return dead_end(TRUNCATION_NO_CFI);
    /* Ordinary code is not looked at, so that its pages stay on the disk. */
    if (request.rule.kind != RULE_COMPACT)
        inspect_code(target, site, &request.rule);
    return request.rule;
}
