#include "unwind/unwinder.h"

#include "base/prefetch.h"
#include "unwind/step.h"

enum { FIRST_TABLE_SIZE = 1024, DUMP_LEAD = 2048 };

/* Both tables are indexed by frame. They are apart because a walk seldom needs a site. */
struct unwinder {
    struct rule *rules;
    struct code_site *sites;
    size_t table_size;
    struct arena full_rules;
};

struct walk {
    struct unwinder *unwinder;
    const struct unwind_process *process;
    const struct target *target;
    bool pc_is_guess;
    uint64_t prefetched; /* bytes of the dump */
    struct unwind_state state;
};

struct unwinder *unwinder_new(void)
{
    return g_new0(struct unwinder, 1);
}

void unwinder_free(struct unwinder *unwinder)
{
    if (!unwinder)
        return;
    g_free(unwinder->rules);
    g_free(unwinder->sites);
    arena_deinit(&unwinder->full_rules);
    g_free(unwinder);
}

static void grow_tables(struct unwinder *unwinder, frame_id frame)
{
    const size_t size = MAX(FIRST_TABLE_SIZE, (size_t)frame.index + frame.index / 2);
    unwinder->rules = g_renew(struct rule, unwinder->rules, size);
    unwinder->sites = g_renew(struct code_site, unwinder->sites, size);
    memset(unwinder->rules + unwinder->table_size, 0, (size - unwinder->table_size) * sizeof(struct rule));
    unwinder->table_size = size;
}

G_GNUC_NO_INLINE static void learn_rule(const struct walk *walk, frame_id frame)
{
    struct unwinder *unwinder = walk->unwinder;
    if (frame.index >= unwinder->table_size)
        grow_tables(unwinder, frame);
    uint64_t place = 0;
    struct binary *binary = walk->process->find_binary(walk->process->data, frame, &place);
    const struct code_site site = {binary, binary ? binary_address_of_place(binary, place) : place};
    unwinder->sites[frame.index] = site;
    unwinder->rules[frame.index] = rule_build(walk->target, site, &unwinder->full_rules);
}

static const struct rule *find_rule(const struct walk *walk, frame_id frame)
{
    const struct unwinder *unwinder = walk->unwinder;
    if (G_UNLIKELY(frame.index >= unwinder->table_size || unwinder->rules[frame.index].kind == RULE_UNSEEN))
        learn_rule(walk, frame);
    return &unwinder->rules[frame.index];
}

static bool load_sample(struct unwind_state *state, const struct target *target,
                        const struct unwind_sample *sample)
{
    const uint8_t *next = sample->registers;
    uint64_t mask = next ? sample->register_mask & ((1ULL << target->sampled_register_count) - 1) : 0;
    for (; mask; mask &= mask - 1, next += WORD_SIZE) {
        const unsigned number = target->sampled_registers[__builtin_ctzll(mask)];
        if (number != NO_REGISTER)
            register_set_value(&state->registers, number, load_u64(next, sample->swap));
    }
    state->pc = state->registers.entries[target->pc_register];
    state->sp = state->registers.entries[target->sp_register];
    state->pc_is_exact = true;
    state->dump = (struct stack_dump){sample->stack, sample->stack_size, state->sp, sample->swap};
    return (state->registers.known >> target->pc_register & state->registers.known >> target->sp_register &
            1);
}

static bool find_current_frame(struct walk *walk, frame_id *frame)
{
    const struct unwind_process *process = walk->process;
    struct unwind_state *state = &walk->state;
    if (state->pc_is_exact)
        return process->find_frame(process->data, state->pc, frame);
    if (state->pc && process->find_frame(process->data, state->pc - 1, frame))
        return true;
    const uint64_t narrow_mask = walk->target->narrow_address_mask;
    if (state->sp > narrow_mask || state->pc <= narrow_mask)
        return false;
    state->pc &= narrow_mask;
    return state->pc && process->find_frame(process->data, state->pc - 1, frame);
}

/* A guessed return address must follow a call or, where the code is not at hand, be part of a sound chain. */
static bool confirm_guess(const struct walk *walk, frame_id frame, const struct rule *rule)
{
    struct code_window code;
    if (!code_site_read(walk->unwinder->sites[frame.index], 1, &code))
        return step_chain_continues(&walk->state, walk->target);
    return rule->precedes_signal_return || walk->target->follows_call(code);
}

/* The kernel made up this return address, so the byte before it belongs to some other function. */
static enum read_status step_from_trampoline(struct walk *walk, frame_id *frame)
{
    frame_id trampoline;
    if (walk->process->find_frame(walk->process->data, walk->state.pc, &trampoline))
        *frame = trampoline;
    return step_over_signal_frame(&walk->state, walk->target);
}

static enum read_status step_without_cfi(struct walk *walk, const struct rule *rule)
{
    struct unwind_state *state = &walk->state;
    if (state->pc_is_exact && rule->starts_signal_return)
        return step_over_signal_frame(state, walk->target);
    walk->pc_is_guess = true;
    if (state->pc_is_exact && rule->has_bare_frame)
        return step_over_bare_frame(state, walk->target, (uint32_t)rule->cfa_offset);
    return step_by_frame_pointer(state, walk->target);
}

static enum read_status step_to_caller(struct walk *walk, const struct rule *rule, frame_id *frame)
{
    walk->pc_is_guess = walk->state.sp_is_lower_bound;
    if (G_LIKELY(rule->kind == RULE_COMPACT))
        return step_by_compact_rule(&walk->state, walk->target, rule);
    if (rule->precedes_signal_return && !walk->state.pc_is_exact)
        return step_from_trampoline(walk, frame);
    if (rule->kind == RULE_FULL)
        return step_by_full_rule(&walk->state, walk->target, rule->full);
    return rule->kind == RULE_NO_CFI ? step_without_cfi(walk, rule) : READ_FAILED;
}

static const struct target *find_target(enum architecture architecture)
{
    if (architecture == ARCHITECTURE_X86_64)
        return &target_x86_64;
    return architecture == ARCHITECTURE_AARCH64 ? &target_aarch64 : NULL;
}

/* Each step needs the one before, so left alone the dump would come in one cache miss at a time. */
static inline void prefetch_dump(struct walk *walk, const struct unwind_sample *sample)
{
    const uint64_t reached = MIN(walk->state.sp - walk->state.dump.start, sample->stack_size);
    const uint64_t end = MIN(reached + DUMP_LEAD, sample->stack_size);
    for (walk->prefetched = MAX(walk->prefetched, reached); walk->prefetched < end;
         walk->prefetched += CACHE_LINE_SIZE)
        prefetch(sample->stack + walk->prefetched);
}

struct unwind_result unwinder_walk(struct unwinder *unwinder, const struct unwind_process *process,
                                   const struct unwind_sample *sample, frame_id *frames, uint32_t capacity)
{
    struct walk walk = {
        .unwinder = unwinder, .process = process, .target = find_target(sample->architecture)};
    if (!walk.target || !load_sample(&walk.state, walk.target, sample))
        return (struct unwind_result){0};
    uint32_t depth = 0;
    enum read_status status = READ_OK;
    for (frame_id frame; status == READ_OK && find_current_frame(&walk, &frame);) {
        prefetch_dump(&walk, sample);
        const struct rule *rule = find_rule(&walk, frame);
        if (G_UNLIKELY(walk.pc_is_guess) && !confirm_guess(&walk, frame, rule))
            break;
        if (depth == capacity)
            return (struct unwind_result){depth, true};
        status = step_to_caller(&walk, rule, &frame);
        frames[depth++] = frame;
    }
    return (struct unwind_result){depth, status == READ_PAST_DUMP && sample->stack_is_full};
}
