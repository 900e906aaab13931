#include "unwind/unwinder.h"

#include "binary/machine_code.h"
#include "unwind/epilogue.h"
#include "unwind/fast_walk.h"
#include "unwind/rule_table.h"
#include "unwind/step.h"

#include <elf.h>

struct unwinder {
    struct rule_table *rules;
    struct arena storage; /* for what the rules that it adds point to */
    uint64_t last_sp;     /* where the last walk ended */
    struct fast_steps fast_steps;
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
    struct unwinder *unwinder = g_new0(struct unwinder, 1);
    unwinder->rules = rule_table_new();
    return unwinder;
}

struct unwinder *unwinder_new_sibling(const struct unwinder *unwinder)
{
    struct unwinder *sibling = g_new0(struct unwinder, 1);
    sibling->rules = unwinder->rules;
    refcount_retain(&sibling->rules->refcount);
    return sibling;
}

void unwinder_free(struct unwinder *unwinder)
{
    if (!unwinder)
        return;
    rule_table_release(unwinder->rules);
    arena_deinit(&unwinder->storage);
    g_free(unwinder);
}

G_GNUC_NO_INLINE static struct known_code *learn_code(const struct walk *walk, frame_id frame)
{
    struct unwinder *unwinder = walk->unwinder;
    uint64_t place = 0;
    struct binary *binary = walk->process->find_binary(walk->process->data, frame, &place);
    const struct code_site site = {binary, binary ? binary_address_of_place(binary, place) : place};
    return rule_table_add(unwinder->rules, frame, site, rule_build(walk->target, site, &unwinder->storage));
}

static inline struct known_code *find_code(const struct walk *walk, frame_id frame)
{
    struct known_code *code = rule_table_find(walk->unwinder->rules, frame);
    return G_LIKELY(code) ? code : learn_code(walk, frame);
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
    state->dump =
        (struct stack_dump){sample->stack, sample->stack_size, state->sp, sample->swap, sample->stack_size};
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
static bool confirm_guess(const struct walk *walk, const struct known_code *known)
{
    struct code_window code;
    if (!code_site_read(known->site, 1, &code))
        return step_chain_continues(&walk->state, walk->target);
    return known->rule.precedes_signal_return || walk->target->follows_call(code);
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

static const struct rule no_epilogue;

static const struct rule *search_epilogue(const struct walk *walk, const struct known_code *code)
{
    struct code_site site = code->site;
    if (!site.binary || keeps_frame_pointer(walk->target, site) ||
        (!walk->state.pc_is_exact && !is_inside_function(site)))
        return &no_epilogue;
    site.address += !walk->state.pc_is_exact;
    struct rule rule = code->rule;
    return epilogue_find_rule(walk->target, site, &rule)
               ? arena_copy(&walk->unwinder->storage, &rule, sizeof rule)
               : &no_epilogue;
}

/* A rule to use as a compact one, or NULL. */
static const struct rule *find_epilogue(const struct walk *walk, struct known_code *code)
{
    const struct rule *rule = atomic_load(&code->epilogues[walk->state.pc_is_exact]);
    if (!rule) {
        rule = search_epilogue(walk, code);
        atomic_store(&code->epilogues[walk->state.pc_is_exact], rule);
    }
    return rule == &no_epilogue ? NULL : rule;
}

/* Takes the step only if it leads to a return address. */
static bool try_epilogue(struct walk *walk, const struct rule *epilogue, enum read_status *status)
{
    struct walk trial = *walk;
    frame_id caller;
    *status = step_by_compact_rule(&trial.state, walk->target, epilogue);
    if (*status != READ_OK)
        return *status == READ_PAST_DUMP;
    if (!find_current_frame(&trial, &caller) || !confirm_guess(&trial, find_code(&trial, caller)))
        return false;
    *walk = trial;
    return true;
}

static enum read_status step_without_cfi(struct walk *walk, struct known_code *code)
{
    struct unwind_state *state = &walk->state;
    const struct rule *rule = &code->rule;
    if (state->pc_is_exact && rule->starts_signal_return)
        return step_over_signal_frame(state, walk->target);
    walk->pc_is_guess = true;
    if (state->pc_is_exact && rule->has_bare_frame)
        return step_over_bare_frame(state, walk->target, (uint32_t)rule->cfa_offset);
    enum read_status status;
    const struct rule *epilogue = find_epilogue(walk, code);
    if (epilogue && try_epilogue(walk, epilogue, &status))
        return status;
    return step_by_frame_pointer(state, walk->target);
}

static enum read_status step_to_caller(struct walk *walk, struct known_code *code, frame_id *frame)
{
    const struct rule *rule = &code->rule;
    walk->pc_is_guess = walk->state.sp_is_lower_bound;
    if (G_LIKELY(rule->kind == RULE_COMPACT))
        return step_by_compact_rule(&walk->state, walk->target, rule);
    if (rule->precedes_signal_return && !walk->state.pc_is_exact)
        return step_from_trampoline(walk, frame);
    if (rule->kind == RULE_FULL)
        return step_by_full_rule(&walk->state, walk->target, rule->full);
    return rule->kind == RULE_NO_CFI ? step_without_cfi(walk, code) : READ_FAILED;
}

static const struct target *find_target(enum architecture architecture)
{
    if (architecture == ARCHITECTURE_X86_64)
        return &target_x86_64;
    return architecture == ARCHITECTURE_AARCH64 ? &target_aarch64 : NULL;
}

static const struct rule *find_caller_rule(void *data, uint64_t pc, frame_id *frame)
{
    const struct walk *walk = data;
    return walk->process->find_frame(walk->process->data, pc - 1, frame) ? &find_code(walk, *frame)->rule
                                                                         : NULL;
}

static bool is_at_plain_call(const struct walk *walk)
{
    return !walk->state.pc_is_exact && !walk->pc_is_guess && !walk->state.sp_is_lower_bound;
}

static uint32_t finish_fast(struct walk *walk, frame_id *frames, uint32_t capacity)
{
    const struct fast_walk fast = {&walk->unwinder->fast_steps, walk->target, walk->process->stamp, walk,
                                   find_caller_rule};
    return fast_walk_finish(&fast, &walk->state, frames, capacity);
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
                                      const struct known_code *last, enum read_status status, uint32_t depth)
{
    const struct rule *rule = &last->rule;
    /* Coroutine libraries end their stacks with a null return address. */
    if (rule->kind == RULE_OUTERMOST || (status == READ_OK && walk->state.pc == 0 && !walk->pc_is_guess))
        return (struct unwind_result){.depth = depth};
    if (rule->kind == RULE_DEAD_END)
        return cut_short(depth, rule->dead_end);
    if (status == READ_PAST_DUMP && sample->stack_is_full && !walk->state.switched_stacks)
        return cut_short(depth, TRUNCATION_DUMP_SIZE);
    if (rule->kind == RULE_NO_CFI && sample->stack_size)
        return cut_short(depth, blame_missing_cfi(last->site));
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
    walk.state.dump.likely_end = MIN(unwinder->last_sp - walk.state.sp, sample->stack_size);
    uint32_t depth = 0;
    enum read_status status = READ_OK;
    const struct known_code *last = NULL;
    bool may_try_fast = process->stamp != 0;
    for (frame_id frame; status == READ_OK && find_current_frame(&walk, &frame);) {
        stack_dump_prefetch(&walk.state.dump, walk.state.sp, &walk.prefetched);
        struct known_code *code = find_code(&walk, frame);
        if (G_UNLIKELY(walk.pc_is_guess) && !confirm_guess(&walk, code))
            break;
        if (depth == capacity)
            return cut_short(depth, TRUNCATION_DUMP_SIZE);
        last = code;
        status = step_to_caller(&walk, code, &frame);
        frames[depth++] = frame;
        if (!may_try_fast || status != READ_OK || !is_at_plain_call(&walk))
            continue;
        may_try_fast = false;
        const uint32_t added = finish_fast(&walk, frames + depth, capacity - depth);
        if (added) {
            depth += added;
            last = find_code(&walk, frames[depth - 1]);
            status = READ_PAST_DUMP; /* which does not count against an outermost frame */
        }
    }
    unwinder->last_sp = walk.state.sp;
    /* Within exec, the registers are still those of the program whose memory is gone. */
    return last ? judge_end(&walk, sample, last, status, depth) : cut_short(0, TRUNCATION_SHORT_DUMP);
}

static bool is_before_frame_record(const struct walk *walk, frame_id leaf)
{
    struct known_code *known = find_code(walk, leaf);
    const struct rule *rule = &known->rule;
    const struct code_site site = known->site;
    struct scanned_code code = {.range.start = site.address};
    size_t size = 0;
    code.bytes = site.binary ? binary_code_at(site.binary, site.address, &size) : NULL;
    code.range.end = site.address + size;
    if (code.bytes && walk->target->read_effect(&code, site.address).use == SP_TO_FP)
        return true;
    if (rule->kind == RULE_NO_CFI && rule->has_bare_frame)
        return true;
    if (rule->kind != RULE_COMPACT)
        rule = rule->kind == RULE_NO_CFI ? find_epilogue(walk, known) : NULL;
    if (!rule)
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
    struct code_window code;
    return !code_site_read(find_code(&walk, *caller)->site, 1, &code) || walk.target->follows_call(code);
}
