#include "unwind/step.h"

#include <dwarf.h>

/* A frame pointer further above the stack pointer than this is taken for some other value. */
enum { LARGEST_GUESSED_FRAME = 1 << 20, FRAME_RECORD_SIZE = 2 * WORD_SIZE };

/* Compilers leave a register's rule in place after an epilogue has popped it. Its slot is then below the
 * stack pointer or, if the rule goes by the frame pointer that was popped with it, outside the frame. */
static bool is_popped(const struct unwind_state *state, const struct target *target,
                      struct expression location, uint64_t address, uint64_t cfa)
{
    const bool goes_by_frame_pointer =
        location.operations[location.count - 1].atom == DW_OP_breg0 + target->fp_register;
    return address < state->sp || (goes_by_frame_pointer && address >= cfa);
}

static void restore_register(const struct unwind_state *state, const struct target *target,
                             const struct register_rule *rule, uint64_t cfa, struct register_set *restored)
{
    struct expression_result result;
    const enum read_status status = expression_evaluate(rule->location, state, &cfa, &result);
    if (status == READ_FAILED)
        register_forget(restored, rule->number);
    else if (status == READ_PAST_DUMP)
        register_set_saved(restored, rule->number, ADDRESS_PAST_DUMP);
    else if (result.is_value)
        register_set_value(restored, rule->number, result.number);
    else if (!is_popped(state, target, rule->location, result.number, cfa))
        register_set_saved(restored, rule->number, result.number);
}

/* A handler may run on a stack of its own, above or below the interrupted one. */
static enum read_status enter_interrupted(struct unwind_state *state, const struct target *target,
                                          unsigned pc_register, uint64_t sp)
{
    if (sp <= state->sp && state->switched_stacks)
        return READ_FAILED;
    state->switched_stacks |= sp <= state->sp;
    const enum read_status status = register_read(&state->registers, &state->dump, pc_register, &state->pc);
    state->sp = sp;
    state->pc_is_exact = true;
    state->sp_is_lower_bound = false;
    register_set_value(&state->registers, target->pc_register, state->pc);
    register_set_value(&state->registers, target->sp_register, sp);
    return status;
}

enum read_status step_by_full_rule(struct unwind_state *state, const struct target *target,
                                   const struct full_rule *rule)
{
    if (state->sp_is_lower_bound)
        register_forget(&state->registers, target->sp_register);
    struct expression_result cfa;
    enum read_status status = expression_evaluate(rule->cfa, state, NULL, &cfa);
    if (status != READ_OK)
        return status;
    struct register_set restored = state->registers;
    register_forget(&restored, target->pc_register);
    register_set_value(&restored, target->sp_register, cfa.number);
    for (unsigned index = 0; index < rule->register_count; index++)
        restore_register(state, target, &rule->registers[index], cfa.number, &restored);
    state->registers = restored;

    uint64_t sp = 0;
    status = register_read(&restored, &state->dump, target->sp_register, &sp);
    if (status != READ_OK)
        return status;
    return rule->is_signal_frame ? enter_interrupted(state, target, rule->return_register, sp)
                                 : step_enter_caller(state, target, rule->return_register, sp);
}

enum read_status step_over_signal_frame(struct unwind_state *state, const struct target *target)
{
    if (state->sp_is_lower_bound)
        return READ_FAILED;
    const uint64_t first = state->sp + target->signal_registers_offset;
    for (uint64_t index = 0; index < target->signal_register_count; index++)
        register_set_saved(&state->registers, target->signal_registers[index], first + index * WORD_SIZE);
    uint64_t sp = 0;
    const enum read_status status = register_read(&state->registers, &state->dump, target->sp_register, &sp);
    return status == READ_OK ? enter_interrupted(state, target, target->pc_register, sp) : status;
}

enum read_status step_over_bare_frame(struct unwind_state *state, const struct target *target, uint32_t size)
{
    const uint64_t cfa = state->sp + size;
    if (target->return_register == target->pc_register)
        register_set_saved(&state->registers, target->return_register, cfa - WORD_SIZE);
    return step_enter_caller(state, target, target->return_register, cfa);
}

static bool could_be_record(const struct unwind_state *state, uint64_t address)
{
    return address % WORD_SIZE == 0 && address >= state->sp && address - state->sp <= LARGEST_GUESSED_FRAME;
}

static enum read_status find_record(const struct unwind_state *state, const struct target *target,
                                    uint64_t *record)
{
    const enum read_status status =
        register_read(&state->registers, &state->dump, target->fp_register, record);
    return status == READ_OK && !could_be_record(state, *record) ? READ_FAILED : status;
}

enum read_status step_by_frame_pointer(struct unwind_state *state, const struct target *target)
{
    uint64_t record = 0;
    enum read_status status = find_record(state, target, &record);
    if (status != READ_OK)
        return status;
    /* Nothing says where the function put the other registers. */
    state->registers.known = 0;
    register_set_saved(&state->registers, target->fp_register, record);
    register_set_saved(&state->registers, target->return_register, record + WORD_SIZE);
    status = step_enter_caller(state, target, target->return_register, record + FRAME_RECORD_SIZE);
    state->sp_is_lower_bound = !target->record_ends_frame;
    return status;
}

bool step_chain_continues(const struct unwind_state *state, const struct target *target)
{
    uint64_t record = 0;
    return register_read(&state->registers, &state->dump, target->fp_register, &record) == READ_OK &&
           (record == 0 || could_be_record(state, record));
}

enum read_status step_find_cfa_by_record(const struct unwind_state *state, const struct target *target,
                                         const struct rule *rule, uint64_t *cfa)
{
    for (unsigned index = 0; index < rule->slot_count; index++) {
        if (rule->slots[index].number != target->fp_register)
            continue;
        const enum read_status status = find_record(state, target, cfa);
        *cfa += (uint64_t)rule->slots[index].depth * WORD_SIZE;
        return status;
    }
    return READ_FAILED;
}
