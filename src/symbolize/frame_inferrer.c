#include "symbolize/frame_inferrer.h"

#include "analysis/symbols/inferred_stacks.h"
#include "binary/calls.h"
#include "binary/machine_code.h"
#include "profile/whole_stacks.h"
#include "symbolize/frame_calls.h"

#include <elf.h>

/* No inferred frame has this id, so it can stand for none. */
#define NOTHING_MISSING TRUNCATED_FRAME

BEGIN_INTERNED_KEY
/* A call entered one function, and the next frame is in another. */
struct gap_key {
    uint64_t called;
    uint64_t found;
    module_id called_module;
    module_id found_module;
};
END_INTERNED_KEY

struct gap {
    struct gap_key key;
    frame_id missing;
};

enum { RECENT_PAIR_BITS = 13, PREFETCH_DISTANCE = 8, PREFETCHED_FRAMES = 3 };

/* A caller, and the tag of the code that was found under it. No such caller is TRUNCATED_FRAME, so zeros make
 * an empty one. */
struct recent_pair {
    frame_id caller;
    uint32_t found_tag;
    frame_id missing;
};

struct frame_inferrer {
    struct symbolizer *symbolizer;
    struct profile *profile;
    struct frame_calls calls;
    struct tuple_table gaps;
    struct recent_pair recent_pairs[1 << RECENT_PAIR_BITS];
    uint32_t rename_count; /* of the symbolizer, when those three were begun */

    uint32_t stack_count; /* of the store, that have been looked at */
    uint32_t sample_count;
    GArray *waiting;       /* stack_id: those with a frame whose symbol or call is still being read */
    uint64_t waited_since; /* the version of `calls` when they were last looked at */
    frame_id frames[2 * MAX_STACK_FRAMES]; /* room for one stack with its inferred frames */
};

struct frame_inferrer *frame_inferrer_new(struct symbolizer *symbolizer, struct profile *profile)
{
    struct frame_inferrer *inferrer = g_new0(struct frame_inferrer, 1);
    inferrer->symbolizer = symbolizer;
    inferrer->profile = profile;
    inferrer->waiting = g_array_new(FALSE, FALSE, sizeof(stack_id));
    tuple_table_init(&inferrer->gaps, sizeof(struct gap_key), sizeof(struct gap));
    frame_calls_init(&inferrer->calls, symbolizer);
    return inferrer;
}

void frame_inferrer_free(struct frame_inferrer *inferrer)
{
    g_clear_pointer(&inferrer->symbolizer->symbols->inferred, inferred_stacks_release);
    frame_calls_deinit(&inferrer->calls);
    tuple_table_deinit(&inferrer->gaps);
    g_array_unref(inferrer->waiting);
    g_free(inferrer);
}

/* Above the kernel, a signal's frame or Go's preemption is not a return address, but wherever the thread was.
 * On AArch64 a signal handler returns into the vdso, and above that is the link register, which may be left
 * over from a call that has returned. */
static bool was_called(struct symbolizer *symbolizer, frame_id id, struct binary *caller_binary)
{
    const struct frame_symbols *symbols = symbolizer->symbols;
    const module_id module = profile_frame(symbols->profile, id)->module;
    const struct function *function = frame_symbols_function(symbols, symbols->function_of_frame[id.index]);
    if (function->is_kernel || function_interrupts_its_caller(function->name))
        return false;
    const enum code_kind kind = profile_module(symbols->profile, module)->kind;
    if (kind == CODE_VDSO)
        return binary_machine(caller_binary).elf_machine != EM_AARCH64;
    struct binary *binary = kind == CODE_FILE ? symbolizer_binary(symbolizer, module) : NULL;
    return !binary || !binary_is_signal_return(binary, symbols->address_of_frame[id.index].address);
}

static frame_id fill_gap(struct frame_inferrer *inferrer, const struct gap_key *gap, frame_id found)
{
    const struct frame_symbols *symbols = inferrer->symbolizer->symbols;
    struct binary *binary = symbolizer_binary(inferrer->symbolizer, gap->called_module);
    uint64_t place;
    if (!was_called(inferrer->symbolizer, found, binary) ||
        !binary_place_of_address(binary, gap->called, &place) ||
        (gap->found_module.index == gap->called_module.index &&
         binary_is_same_function(binary, gap->called, gap->found)))
        return NOTHING_MISSING;
    const frame_id frame =
        profile_add_inferred_frame(inferrer->profile, gap->called_module, place, INFERRED_IN_FUNCTION);
    symbolizer_name_inferred(inferrer->symbolizer, frame, found);
    /* Two symbols can still be one function, as are the variants of a C++ destructor. */
    return symbols->function_of_frame[frame.index].index == symbols->function_of_frame[found.index].index
               ? NOTHING_MISSING
               : frame;
}

static frame_id find_missing_frame(struct frame_inferrer *inferrer, frame_id caller, frame_id found)
{
    const struct frame *next = profile_frame(inferrer->profile, found);
    if (next->input_levels)
        return NOTHING_MISSING;
    const struct gap_key key = {g_array_index(inferrer->calls.callees, uint64_t, caller.index),
                                inferrer->symbolizer->symbols->address_of_frame[found.index].symbol_start,
                                profile_frame(inferrer->profile, caller)->module, next->module};
    bool is_new;
    struct gap *gap = tuple_table_at(&inferrer->gaps, tuple_table_intern(&inferrer->gaps, &key, &is_new));
    if (is_new)
        gap->missing = fill_gap(inferrer, &key, found);
    return gap->missing;
}

/* A few gaps are in most stacks. */
static inline frame_id recall_missing_frame(struct frame_inferrer *inferrer, frame_id caller, frame_id found,
                                            uint32_t found_tag)
{
    struct recent_pair *pair =
        &inferrer->recent_pairs[(caller.index * 31 + found_tag) * 0x9e3779b1U >> (32 - RECENT_PAIR_BITS)];
    if (pair->caller.index != caller.index || pair->found_tag != found_tag)
        *pair = (struct recent_pair){caller, found_tag, find_missing_frame(inferrer, caller, found)};
    return pair->missing;
}

/* The innermost frames are the rarest, so their tags are seldom in the processor's cache. */
static void prefetch_tags(const struct frame_inferrer *inferrer, const struct sequence *stack)
{
    prefetch_ahead(stack, 3);
    for (uint32_t i = 0; i < MIN(stack->length / 2, PREFETCHED_FRAMES); i++)
        prefetch(frame_calls_tags(&inferrer->calls, (frame_id){stack->values[i]}));
}

/* Returns false if the stack has to wait for a worker. */
static bool infer_frames(struct frame_inferrer *inferrer, struct inferred_stacks *inferred, stack_id id)
{
    const struct sequence *stack = store_stack(inferred->store, id);
    const frame_id *frames = (const frame_id *)stack->values;
    const struct frame_tags *tags = frame_calls_tags(&inferrer->calls, (frame_id){0});
    uint32_t copied = 0;
    frame_id *end = inferrer->frames;
    for (uint32_t i = 1, length = stack->length; i < length; i++) {
        const uint32_t own = tags[frames[i - 1].index].own, callee = tags[frames[i].index].callee;
        /* One test for both, since which of them holds cannot be predicted. */
        if (G_LIKELY(MIN(callee ^ own, callee ^ CALLEE_NONE) == 0))
            continue;
        if (callee == CALLEE_UNKNOWN || callee == CALLEE_UNASKED || own == OWN_UNKNOWN) {
            frame_calls_want(&inferrer->calls, frames + i, length - i);
            return false;
        }
        const frame_id missing = recall_missing_frame(inferrer, frames[i], frames[i - 1], own);
        if (missing.index == NOTHING_MISSING.index)
            continue;
        end = mempcpy(end, frames + copied, (i - copied) * sizeof *frames);
        *end++ = missing;
        copied = i;
    }
    if (!copied)
        return true;
    end = mempcpy(end, frames + copied, (stack->length - copied) * sizeof *frames);
    if (end - inferrer->frames <= MAX_STACK_FRAMES)
        inferred_stacks_add(inferred, id, inferrer->frames, (uint32_t)(end - inferrer->frames));
    return true;
}

static void retry_waiting_stacks(struct frame_inferrer *inferrer, struct inferred_stacks *inferred)
{
    const uint32_t changed_before = inferred->stacks.count;
    stack_id *waiting = (stack_id *)inferrer->waiting->data;
    guint left = 0;
    for (guint i = 0; i < inferrer->waiting->len; i++)
        if (!infer_frames(inferrer, inferred, waiting[i]))
            waiting[left++] = waiting[i];
    g_array_set_size(inferrer->waiting, left);
    inferrer->symbolizer->symbols->naming_version += inferred->stacks.count > changed_before;
    inferrer->waited_since = inferrer->calls.version;
}

/* Of the new stacks, from the first on: whether a sample has it as a call chain and not as a branch history.
 * NULL if that is true of all. */
static bool *find_call_chains(const struct frame_inferrer *inferrer, const struct snapshot *snapshot)
{
    bool has_history = false;
    for (event_id event = {0}; event.index < snapshot->summary.events->len; event.index++)
        has_history |= summary_event(&snapshot->summary, event)->has_history;
    bool *is_chain = has_history ? g_new0(bool, snapshot->stack_count - inferrer->stack_count) : NULL;
    for (uint32_t i = inferrer->sample_count; is_chain && i < snapshot->sample_count; i++) {
        const struct sample *sample = store_sample(snapshot->store, i);
        if (sample->stack.index >= inferrer->stack_count &&
            !(store_context(snapshot->store, sample->context)->flags & CONTEXT_HISTORY))
            is_chain[sample->stack.index - inferrer->stack_count] = true;
    }
    return is_chain;
}

static void take_new_stacks(struct frame_inferrer *inferrer, struct inferred_stacks *inferred,
                            const struct snapshot *snapshot)
{
    g_autofree bool *is_chain = find_call_chains(inferrer, snapshot);
    for (stack_id id = {inferrer->stack_count}; id.index < snapshot->stack_count; id.index++) {
        if (inferrer->calls.has_code && id.index + PREFETCH_DISTANCE < snapshot->stack_count)
            prefetch_tags(inferrer, store_stack(inferred->store, (stack_id){id.index + PREFETCH_DISTANCE}));
        const struct sequence *whole = snapshot_whole_stack(snapshot, id);
        if (whole && whole != store_stack(inferred->store, id))
            inferred_stacks_adopt(inferred, id, whole);
        else if (!whole && inferrer->calls.has_code &&
                 (!is_chain || is_chain[id.index - inferrer->stack_count]) &&
                 !infer_frames(inferrer, inferred, id))
            g_array_append_val(inferrer->waiting, id);
    }
    inferrer->stack_count = snapshot->stack_count;
    inferrer->sample_count = snapshot->sample_count;
}

/* A live profile replaces its store as it decays. What is known about frames still holds. */
static struct inferred_stacks *start_store(struct frame_inferrer *inferrer, struct sample_store *store)
{
    struct frame_symbols *symbols = inferrer->symbolizer->symbols;
    inferred_stacks_release(symbols->inferred);
    symbols->inferred = inferred_stacks_new(store);
    inferrer->stack_count = inferrer->sample_count = 0;
    g_array_set_size(inferrer->waiting, 0);
    return symbols->inferred;
}

static bool is_outdated(const struct frame_inferrer *inferrer)
{
    return inferrer->rename_count != inferrer->symbolizer->rename_count;
}

/* A module's binary was replaced, as by a download, so what was read of its calls may no longer hold. */
static void start_afresh(struct frame_inferrer *inferrer)
{
    frame_calls_deinit(&inferrer->calls);
    frame_calls_init(&inferrer->calls, inferrer->symbolizer);
    tuple_table_deinit(&inferrer->gaps);
    tuple_table_init(&inferrer->gaps, sizeof(struct gap_key), sizeof(struct gap));
    memset(inferrer->recent_pairs, 0, sizeof inferrer->recent_pairs);
    inferrer->rename_count = inferrer->symbolizer->rename_count;
    inferrer->waited_since = inferrer->calls.version;
    inferrer->symbolizer->symbols->naming_version++;
    g_clear_pointer(&inferrer->symbolizer->symbols->inferred, inferred_stacks_release);
}

void frame_inferrer_update(struct frame_inferrer *inferrer, const struct snapshot *snapshot)
{
    const struct frame_symbols *symbols = inferrer->symbolizer->symbols;
    if (!snapshot)
        return;
    if (is_outdated(inferrer) && !inferrer->calls.jobs_awaited)
        start_afresh(inferrer);
    struct inferred_stacks *inferred = symbols->inferred;
    if (!inferred || inferred->store != snapshot->store)
        inferred = start_store(inferrer, snapshot->store);
    frame_calls_update(&inferrer->calls);
    if (inferrer->waited_since != inferrer->calls.version)
        retry_waiting_stacks(inferrer, inferred);
    take_new_stacks(inferrer, inferred, snapshot);
    frame_calls_dispatch(&inferrer->calls);
}

bool frame_inferrer_is_busy(const struct frame_inferrer *inferrer)
{
    return inferrer->waiting->len || (is_outdated(inferrer) && inferrer->calls.jobs_awaited);
}
