#include "unwind/unwinder.h"

#include "base/prefetch.h"
#include "binary/machine_code.h"
#include "unwind/epilogue.h"
#include "unwind/step.h"

#include <elf.h>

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

/* Searching for a return costs far more than any other step, so code that says it has a frame pointer is
 * spared. So is Go, whose stripped programs have no CFI at all but a frame pointer wherever they call. */
static bool keeps_frame_pointer(const struct target *target, struct code_site site)
{
    struct code_window code;
    return binary_is_go(site.binary) ||
           (code_site_read_entry(site, &code) && target->starts_with_frame_pointer(code));
}

/* A call that ends its function never returns, and what follows it says nothing of the frame. */
static bool is_inside_function(struct code_site site)
{
    struct symbol symbol;
    return binary_find_symbol(site.binary, site.address, &symbol) && site.address + 1 < symbol.range.end;
}

static bool has_epilogue(const struct walk *walk, frame_id frame)
{
    struct rule *rule = &walk->unwinder->rules[frame.index];
    struct code_site site = walk->unwinder->sites[frame.index];
    if (rule->was_scanned || !site.binary)
        return rule->has_epilogue;
    rule->was_scanned = true;
    if (keeps_frame_pointer(walk->target, site) || (!walk->state.pc_is_exact && !is_inside_function(site)))
        return false;
    site.address += !walk->state.pc_is_exact;
    rule->has_epilogue = epilogue_find_rule(walk->target, site, rule);
    rule->has_bare_frame &= !rule->has_epilogue;
    return rule->has_epilogue;
}

/* Takes the step only if it leads to a return address. */
static bool try_epilogue(struct walk *walk, frame_id frame, enum read_status *status)
{
    struct walk trial = *walk;
    frame_id caller;
    *status = step_by_compact_rule(&trial.state, walk->target, &walk->unwinder->rules[frame.index]);
    if (*status != READ_OK)
        return *status == READ_PAST_DUMP;
    if (!find_current_frame(&trial, &caller) || !confirm_guess(&trial, caller, find_rule(&trial, caller)))
        return false;
    *walk = trial;
    return true;
}

static enum read_status step_without_cfi(struct walk *walk, const struct rule *rule, frame_id frame)
{
    struct unwind_state *state = &walk->state;
    if (state->pc_is_exact && rule->starts_signal_return)
        return step_over_signal_frame(state, walk->target);
    walk->pc_is_guess = true;
    if (state->pc_is_exact && rule->has_bare_frame)
        return step_over_bare_frame(state, walk->target, (uint32_t)rule->cfa_offset);
    enum read_status status;
    if (has_epilogue(walk, frame) && try_epilogue(walk, frame, &status))
        return status;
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
    return rule->kind == RULE_NO_CFI ? step_without_cfi(walk, rule, *frame) : READ_FAILED;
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

static struct unwind_result cut_short(uint32_t depth, enum truncation cause)
{
    return (struct unwind_result){depth, true, cause};
}

static enum truncation blame_missing_cfi(struct code_site site)
{
    const bool lacks_file = site.binary && binary_machine(site.binary).elf_machine == EM_NONE &&
                            binary_get_status(site.binary).state != BINARY_USABLE;
    return lacks_file ? TRUNCATION_NO_BINARY : TRUNCATION_NO_CFI;
}

/* Says whether the walk ended at a root, and else why it found no caller for `last`. */
static struct unwind_result judge_end(const struct walk *walk, const struct unwind_sample *sample,
                                      frame_id last, enum read_status status, uint32_t depth)
{
    const struct rule *rule = &walk->unwinder->rules[last.index];
    /* Coroutine libraries end their stacks with a null return address. */
    if (rule->kind == RULE_OUTERMOST || (status == READ_OK && walk->state.pc == 0 && !walk->pc_is_guess))
        return (struct unwind_result){.depth = depth};
    if (rule->kind == RULE_DEAD_END)
        return cut_short(depth, rule->dead_end);
    if (status == READ_PAST_DUMP && sample->stack_is_full && !walk->state.switched_stacks)
        return cut_short(depth, TRUNCATION_DUMP_SIZE);
    if (rule->kind == RULE_NO_CFI && sample->stack_size)
        return cut_short(depth, blame_missing_cfi(walk->unwinder->sites[last.index]));
    if (walk->state.switched_stacks)
        return cut_short(depth, TRUNCATION_OTHER_STACK);
    return cut_short(depth, status == READ_PAST_DUMP || !sample->stack_size ? TRUNCATION_SHORT_DUMP
                                                                            : TRUNCATION_BAD_CFI);
}

struct unwind_result unwinder_walk(struct unwinder *unwinder, const struct unwind_process *process,
                                   const struct unwind_sample *sample, frame_id *frames, uint32_t capacity)
{
    struct walk walk = {
        .unwinder = unwinder, .process = process, .target = find_target(sample->architecture)};
    if (!walk.target || !load_sample(&walk.state, walk.target, sample))
        return cut_short(0, TRUNCATION_ARCHITECTURE);
    uint32_t depth = 0;
    enum read_status status = READ_OK;
    frame_id last = {0};
    for (frame_id frame; status == READ_OK && find_current_frame(&walk, &frame);) {
        prefetch_dump(&walk, sample);
        const struct rule *rule = find_rule(&walk, frame);
        if (G_UNLIKELY(walk.pc_is_guess) && !confirm_guess(&walk, frame, rule))
            break;
        if (depth == capacity)
            return cut_short(depth, TRUNCATION_DUMP_SIZE);
        last = frame;
        status = step_to_caller(&walk, rule, &frame);
        frames[depth++] = frame;
    }
    /* Within exec, the registers are still those of the program whose memory is gone. */
    return depth ? judge_end(&walk, sample, last, status, depth) : cut_short(0, TRUNCATION_SHORT_DUMP);
}

static bool is_before_frame_record(const struct walk *walk, frame_id leaf)
{
    const struct rule *rule = find_rule(walk, leaf);
    const struct code_site site = walk->unwinder->sites[leaf.index];
    struct scanned_code code = {.range = {site.address}};
    size_t size = 0;
    code.bytes = site.binary ? binary_code_at(site.binary, site.address, &size) : NULL;
    code.range.end = site.address + size;
    if (code.bytes && walk->target->read_effect(&code, site.address).use == SP_TO_FP)
        return true;
    if (rule->kind == RULE_NO_CFI && rule->has_bare_frame)
        return true;
    if (rule->kind != RULE_COMPACT && (rule->kind != RULE_NO_CFI || !has_epilogue(walk, leaf)))
        return false;
    for (unsigned index = 0; index < rule->slot_count; index++)
        if (rule->slots[index].number == walk->target->return_register)
            return false;
    return true;
}

bool unwinder_find_linked_caller(struct unwinder *unwinder, const struct unwind_process *process,
                                 frame_id leaf, uint64_t link_register, frame_id *caller)
{
    struct walk walk = {unwinder, process, &target_aarch64, .state.pc_is_exact = true};
    if (!is_before_frame_record(&walk, leaf))
        return false;
    walk.state.pc = link_register & walk.target->address_mask;
    walk.state.pc_is_exact = false;
    if (!find_current_frame(&walk, caller))
        return false;
    find_rule(&walk, *caller);
    struct code_window code;
    return !code_site_read(unwinder->sites[caller->index], 1, &code) || walk.target->follows_call(code);
}
