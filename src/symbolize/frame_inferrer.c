#include "symbolize/frame_inferrer.h"

#include "analysis/query/inferred_stacks.h"
#include "binary/calls.h"
#include "binary/machine_code.h"
#include "symbolize/frame_calls.h"

#include <elf.h>

/* No inferred frame has this id, so it can stand for none. */
#define NOTHING_MISSING TRUNCATED_FRAME

struct frame_inferrer {
    struct symbolizer *symbolizer;
    struct profile *profile;
    struct frame_calls calls;
    struct key_map missing_frames; /* by two code numbers: what was called, and what the stack has instead */

    uint32_t stack_count; /* of the store, that have been looked at */
    uint32_t sample_count;
    GArray *waiting;       /* stack_id: those with a frame whose symbol or call is still being read */
    uint64_t waited_since; /* what progress_of said when they were last looked at */
    GArray *frames;        /* frame_id: room for one stack with its inferred frames */
};

struct frame_inferrer *frame_inferrer_new(struct symbolizer *symbolizer, struct profile *profile)
{
    struct frame_inferrer *inferrer = g_new(struct frame_inferrer, 1);
    *inferrer =
        (struct frame_inferrer){symbolizer, profile, .waiting = g_array_new(FALSE, FALSE, sizeof(stack_id)),
                                .frames = g_array_new(FALSE, FALSE, sizeof(frame_id))};
    frame_calls_init(&inferrer->calls, symbolizer);
    return inferrer;
}

void frame_inferrer_free(struct frame_inferrer *inferrer)
{
    g_clear_pointer(&inferrer->symbolizer->symbols->inferred, inferred_stacks_release);
    frame_calls_deinit(&inferrer->calls);
    key_map_deinit(&inferrer->missing_frames);
    g_array_unref(inferrer->waiting);
    g_array_unref(inferrer->frames);
    g_free(inferrer);
}

/* On AArch64 a signal handler returns into the vdso. Above that, the kernel puts the link register of the
 * code that was interrupted, which may be left over from a call that has returned. */
static bool has_true_caller(const struct frame_symbols *symbols, frame_id id, struct binary *caller_binary)
{
    const struct frame *frame = profile_frame(symbols->profile, id);
    if (profile_module(symbols->profile, frame->module)->kind == CODE_VDSO)
        return binary_machine(caller_binary).elf_machine != EM_AARCH64;
    return !function_interrupts_its_caller(
        frame_symbols_function(symbols, symbols->function_of_frame[id.index])->name);
}

static frame_id add_missing_frame(struct frame_inferrer *inferrer, frame_id caller, frame_id found)
{
    struct symbolizer *symbolizer = inferrer->symbolizer;
    const struct frame_symbols *symbols = symbolizer->symbols;
    const struct frame *calling = profile_frame(inferrer->profile, caller);
    const uint64_t called =
        frame_calls_code(&inferrer->calls, frame_calls_at(&inferrer->calls, caller)->callee)->start;
    struct binary *binary = binary_set_get(symbolizer->binaries, calling->module);
    const bool is_in_module = profile_frame(inferrer->profile, found)->module.index == calling->module.index;
    uint64_t place;
    if (!has_true_caller(symbols, found, binary) || !binary_place_of_address(binary, called, &place) ||
        (is_in_module &&
         binary_is_same_function(binary, called, symbols->address_of_frame[found.index].address)))
        return NOTHING_MISSING;
    const frame_id frame = profile_add_inferred_frame(inferrer->profile, calling->module, place);
    symbolizer_name_inferred(symbolizer, frame, found);
    /* Two symbols can still be one function, as are the variants of a C++ destructor. */
    return symbols->function_of_frame[frame.index].index == symbols->function_of_frame[found.index].index
               ? NOTHING_MISSING
               : frame;
}

/* Returns false if it cannot be told yet. */
static bool find_missing_frame(struct frame_inferrer *inferrer, frame_id caller, frame_id found,
                               frame_id *missing)
{
    struct frame_calls *calls = &inferrer->calls;
    *missing = NOTHING_MISSING;
    if (!frame_calls_find_callee(calls, caller))
        return false;
    const uint32_t callee = frame_calls_at(calls, caller)->callee;
    if (callee == CALLEE_NONE || profile_frame(inferrer->profile, found)->input_levels)
        return true;
    if (!frame_calls_find_own(calls, found))
        return false;
    const uint32_t own = frame_calls_at(calls, found)->own;
    if (own == callee)
        return true;
    const uint64_t key = (uint64_t)callee << 32 | own;
    missing->index = key_map_get(&inferrer->missing_frames, key);
    if (missing->index == KEY_MAP_ABSENT) {
        *missing = add_missing_frame(inferrer, caller, found);
        key_map_set(&inferrer->missing_frames, key, missing->index);
    }
    return true;
}

/* Returns false if the stack has to wait. It then has asked for all that it lacks. */
static bool infer_frames(struct frame_inferrer *inferrer, struct inferred_stacks *inferred, stack_id id)
{
    const struct sequence *stack = store_stack(inferred->store, id);
    const frame_id *frames = (const frame_id *)stack->values;
    const struct frame_call *calls = frame_calls_at(&inferrer->calls, (frame_id){0});
    bool is_known = true;
    uint32_t copied = 0;
    prefetch_ahead(stack, 2);
    for (uint32_t i = 1; i < stack->length; i++) {
        const uint32_t callee = calls[frames[i].index].callee;
        if (G_LIKELY((callee == calls[frames[i - 1].index].own) | (callee == CALLEE_NONE)))
            continue;
        frame_id missing;
        is_known &= find_missing_frame(inferrer, frames[i], frames[i - 1], &missing);
        if (missing.index == NOTHING_MISSING.index)
            continue;
        if (!copied)
            g_array_set_size(inferrer->frames, 0);
        g_array_append_val(g_array_append_vals(inferrer->frames, frames + copied, i - copied), missing);
        copied = i;
    }
    if (!is_known || !copied)
        return is_known;
    const GArray *whole = g_array_append_vals(inferrer->frames, frames + copied, stack->length - copied);
    if (whole->len <= MAX_STACK_FRAMES)
        inferred_stacks_add(inferred, id, (const frame_id *)whole->data, whole->len);
    return true;
}

/* It changes whenever a worker has delivered something that a stack can be waiting for. */
static uint64_t progress_of(const struct frame_inferrer *inferrer)
{
    return inferrer->calls.version + inferrer->symbolizer->symbols->naming_version;
}

static void retry_waiting_stacks(struct frame_inferrer *inferrer, struct inferred_stacks *inferred)
{
    if (inferrer->calls.jobs_awaited || inferrer->waited_since == progress_of(inferrer))
        return;
    const uint32_t changed_before = inferred->stacks.count;
    stack_id *waiting = (stack_id *)inferrer->waiting->data;
    guint left = 0;
    for (guint i = 0; i < inferrer->waiting->len; i++)
        if (!infer_frames(inferrer, inferred, waiting[i]))
            waiting[left++] = waiting[i];
    g_array_set_size(inferrer->waiting, left);
    inferrer->symbolizer->symbols->naming_version += inferred->stacks.count > changed_before;
    inferrer->waited_since = progress_of(inferrer);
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
    for (stack_id id = {inferrer->stack_count}; id.index < snapshot->stack_count; id.index++)
        if ((!is_chain || is_chain[id.index - inferrer->stack_count]) &&
            !infer_frames(inferrer, inferred, id))
            g_array_append_val(inferrer->waiting, id);
    inferrer->stack_count = snapshot->stack_count;
    inferrer->sample_count = snapshot->sample_count;
}

/* A live profile replaces its store as it decays. What is known about frames still holds. */
static void start_store(struct frame_inferrer *inferrer, struct sample_store *store)
{
    struct frame_symbols *symbols = inferrer->symbolizer->symbols;
    inferred_stacks_release(symbols->inferred);
    symbols->inferred = inferred_stacks_new(store);
    inferrer->stack_count = inferrer->sample_count = 0;
    g_array_set_size(inferrer->waiting, 0);
}

void frame_inferrer_update(struct frame_inferrer *inferrer, const struct snapshot *snapshot)
{
    const struct frame_symbols *symbols = inferrer->symbolizer->symbols;
    if (!snapshot)
        return;
    if (!symbols->inferred || symbols->inferred->store != snapshot->store)
        start_store(inferrer, snapshot->store);
    frame_calls_follow_symbols(&inferrer->calls);
    retry_waiting_stacks(inferrer, symbols->inferred);
    take_new_stacks(inferrer, symbols->inferred, snapshot);
    frame_calls_dispatch(&inferrer->calls);
}

bool frame_inferrer_is_busy(const struct frame_inferrer *inferrer)
{
    return inferrer->waiting->len;
}
