#include "unwind/fast_walk.h"

static void take_compact_rule(struct fast_step *step, const struct target *target, const struct rule *rule)
{
    step->cfa_offset = rule->cfa_offset;
    for (unsigned index = 0; index < rule->slot_count; index++) {
        const struct saved_slot slot = rule->slots[index];
        if (!slot.depth)
            return;
        if (slot.number == target->return_register)
            step->return_depth = slot.depth * WORD_SIZE;
        if (slot.number == target->fp_register)
            step->fp_depth = slot.depth * WORD_SIZE;
    }
    if (step->return_depth && rule->cfa_register == target->sp_register)
        step->kind = FAST_BY_SP;
    if (step->return_depth && rule->cfa_register == target->fp_register)
        step->kind = FAST_BY_FP;
}

G_GNUC_NO_INLINE static void learn_step(const struct fast_walk *walk, uint64_t pc, struct fast_step *step)
{
    *step = (struct fast_step){0};
    const struct rule *rule = pc ? walk->find_rule(walk->data, pc, &step->frame) : NULL;
    if (!rule)
        return;
    step->pc = pc;
    step->stamp = walk->stamp;
    if (rule->kind == RULE_COMPACT)
        take_compact_rule(step, walk->target, rule);
    else if (rule->kind == RULE_OUTERMOST && !rule->precedes_signal_return)
        step->kind = FAST_OUTERMOST;
}

static inline const struct fast_step *find_step(const struct fast_walk *walk, uint64_t pc)
{
    struct fast_step *step =
        &walk->steps->slots[(pc + walk->stamp) * 0x9e3779b97f4a7c15ULL >> (64 - FAST_STEP_BITS)];
    if (G_UNLIKELY(step->pc != pc || step->stamp != walk->stamp))
        learn_step(walk, pc, step);
    return step;
}

uint32_t fast_walk_finish(const struct fast_walk *walk, struct unwind_state *state, frame_id *frames,
                          uint32_t capacity)
{
    const struct stack_dump dump = state->dump;
    const uint64_t address_mask = walk->target->address_mask;
    uint64_t pc = state->pc, sp = state->sp, fp = 0, prefetched = 0;
    bool has_fp = register_read(&state->registers, &dump, walk->target->fp_register, &fp) == READ_OK;
    for (uint32_t depth = 0; depth < capacity;) {
        stack_dump_prefetch(&dump, sp, &prefetched);
        const struct fast_step *step = find_step(walk, pc);
        frames[depth++] = step->frame;
        if (step->kind == FAST_OUTERMOST) {
            state->sp = sp;
            return depth;
        }
        if (step->kind == FAST_NONE || (step->kind == FAST_BY_FP && !has_fp))
            return 0;
        const uint64_t cfa = (step->kind == FAST_BY_SP ? sp : fp) + (uint64_t)step->cfa_offset;
        if (cfa <= sp || cfa - sp < MAX(step->return_depth, step->fp_depth))
            return 0;
        const enum read_status status = stack_dump_read(&dump, cfa - step->return_depth, &pc);
        if (status == READ_FAILED)
            return 0;
        if (status == READ_PAST_DUMP) {
            state->sp = cfa;
            return depth;
        }
        if (step->fp_depth)
            has_fp = stack_dump_read(&dump, cfa - step->fp_depth, &fp) == READ_OK;
        pc &= address_mask;
        sp = cfa;
    }
    return 0;
}
