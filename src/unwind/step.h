/* One step from a frame to its caller, in each of the ways there are. After anything but READ_OK the state is
 * of no more use. Every step moves up the stack, but for a bounded few. For the unwinder's thread. */
#pragma once

#include "unwind/rule.h"

enum read_status step_by_full_rule(struct unwind_state *state, const struct target *target,
                                   const struct full_rule *rule);
enum read_status step_over_signal_frame(struct unwind_state *state, const struct target *target);

/* These two guess, so the return address that they find needs checking. */
enum read_status step_over_bare_frame(struct unwind_state *state, const struct target *target, uint32_t size);
enum read_status step_by_frame_pointer(struct unwind_state *state, const struct target *target);

/* Whether the frame pointer is null or could point to this frame's record. */
bool step_chain_continues(const struct unwind_state *state, const struct target *target);

/* The CFA of a frame whose stack pointer is not known, from where it keeps its frame record. */
enum read_status step_find_cfa_by_record(const struct unwind_state *state, const struct target *target,
                                         const struct rule *rule, uint64_t *cfa);

/* The rest is inline because nearly every frame takes this path. */

static inline enum read_status step_enter_caller(struct unwind_state *state, const struct target *target,
                                                 unsigned return_register, uint64_t sp)
{
    /* Only a function that has called nothing yet can be without a frame. */
    if (sp < state->sp || (sp == state->sp && !state->pc_is_exact))
        return READ_FAILED;
    const enum read_status status =
        register_read(&state->registers, &state->dump, return_register, &state->pc);
    state->pc &= target->address_mask;
    state->sp = sp;
    state->pc_is_exact = false;
    state->sp_is_lower_bound = false;
    register_forget(&state->registers, target->return_register);
    register_set_value(&state->registers, target->pc_register, state->pc);
    register_set_value(&state->registers, target->sp_register, sp);
    return status;
}

static inline enum read_status step_by_compact_rule(struct unwind_state *state, const struct target *target,
                                                    const struct rule *rule)
{
    uint64_t cfa = 0;
    enum read_status status = register_read(&state->registers, &state->dump, rule->cfa_register, &cfa);
    cfa += (uint64_t)rule->cfa_offset;
    if (G_UNLIKELY(state->sp_is_lower_bound) && rule->cfa_register == target->sp_register)
        status = step_find_cfa_by_record(state, target, rule, &cfa);
    if (status != READ_OK)
        return status;
    register_forget(&state->registers, target->pc_register);
    const uint64_t sp = state->sp;
    uint64_t saved = 0;
    for (unsigned index = 0, count = rule->slot_count; index < count; index++) {
        const struct saved_slot slot = rule->slots[index];
        const uint64_t address = cfa - (uint64_t)slot.depth * WORD_SIZE;
        /* Compilers leave a register's rule in place after an epilogue has popped it. */
        if (address < sp)
            continue;
        state->registers.entries[slot.number] = address;
        saved |= 1ULL << slot.number;
    }
    state->registers.known |= saved;
    state->registers.saved |= saved;
    return step_enter_caller(state, target, target->return_register, cfa);
}
