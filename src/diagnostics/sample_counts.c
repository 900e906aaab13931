#include "diagnostics/sample_counts.h"

#include "base/prefetch.h"

enum { BATCH = 128 };

/* All that counting needs of a stack, in few enough bytes to stay in the processor's cache. */
struct stack_ends {
    uint32_t leaf : 30;
    uint32_t strays : 1;
    uint32_t is_truncated : 1;
};

void sample_counts_deinit(struct sample_counts *counts)
{
    g_clear_pointer(&counts->store, sample_store_release);
    column_deinit(&counts->ends);
    g_free(counts->of_leaf);
    *counts = (struct sample_counts){0};
}

static void add_count(struct sample_count *sum, struct sample_count part)
{
    sum->samples += part.samples;
    sum->walked += part.walked;
    sum->strayed += part.strayed;
}

/* Branch histories and derived events only repeat the recorded samples. */
struct sample_count *sample_counts_of_contexts(const struct snapshot *snapshot)
{
    struct sample_count *of_context = g_new0(struct sample_count, snapshot->context_count);
    for (context_id id = {0}; id.index < snapshot->context_count; id.index++) {
        const struct context *context = store_context(snapshot->store, id);
        if (context->flags & CONTEXT_HISTORY || summary_event(&snapshot->summary, context->event)->is_derived)
            continue;
        const uint64_t count = context_sample_count(context);
        of_context[id.index] =
            (struct sample_count){count, .walked = context->flags & CONTEXT_FRAME_POINTERS ? count : 0};
    }
    return of_context;
}

/* Only for code from a file. The kernel's caller is in no mapping whenever a process is between two programs,
 * and no compiler flag helps JIT code. */
static bool strays(const struct profile *profile, const struct sequence *stack)
{
    const struct frame *caller =
        stack->length > 1 ? profile_frame(profile, (frame_id){stack->values[1]}) : NULL;
    return (!caller || (caller->module.index == UNKNOWN_MODULE.index && !caller->input_levels)) &&
           profile_module(profile, profile_frame(profile, (frame_id){stack->values[0]})->module)->kind ==
               CODE_FILE;
}

static void take_new_stacks(struct sample_counts *counts, const struct snapshot *snapshot)
{
    for (stack_id id = {counts->ends.count}; id.index < snapshot->stack_count; id.index++) {
        const struct sequence *stack = store_stack(counts->store, id);
        prefetch_ahead(stack, 2);
        *(struct stack_ends *)column_push(&counts->ends) =
            (struct stack_ends){stack->values[0], strays(snapshot->profile, stack),
                                stack->values[stack->length - 1] == TRUNCATED_FRAME.index};
    }
}

static void take_new_frames(struct sample_counts *counts, uint32_t frame_count)
{
    counts->of_leaf = g_renew(struct sample_count, counts->of_leaf, frame_count);
    for (; counts->frame_count < frame_count; counts->frame_count++)
        counts->of_leaf[counts->frame_count] = (struct sample_count){0};
}

/* Each loop has only loads that do not depend on one another, so that their cache misses overlap. */
static void count_batch(struct sample_counts *counts, const struct sample_count *of_context,
                        const struct sample *samples, uint32_t count)
{
    struct stack_ends ends[BATCH];
    for (uint32_t i = 0; i < count; i++) {
        prefetch_ahead(&samples[i], 1);
        ends[i] = *(const struct stack_ends *)column_at(&counts->ends, samples[i].stack.index);
    }
    for (uint32_t i = 0; i < count; i++) {
        const struct sample_count part = of_context[samples[i].context.index];
        if (!part.samples)
            continue;
        add_count(&counts->of_leaf[ends[i].leaf],
                  (struct sample_count){part.samples, part.walked, ends[i].strays ? part.walked : 0});
        if (ends[i].is_truncated)
            add_count(&counts->truncated, part);
        counts->total += part.samples;
    }
}

static void take_new_samples(struct sample_counts *counts, const struct snapshot *snapshot)
{
    g_autofree struct sample_count *of_context = sample_counts_of_contexts(snapshot);
    while (counts->counted < snapshot->sample_count) {
        const uint32_t count = (uint32_t)MIN(column_contiguous(counts->counted),
                                             MIN(snapshot->sample_count - counts->counted, BATCH));
        count_batch(counts, of_context, store_sample(counts->store, counts->counted), count);
        counts->counted += count;
    }
}

void sample_counts_update(struct sample_counts *counts, const struct snapshot *snapshot)
{
    /* A live profile gets a new store each time that its samples decay. */
    if (counts->store != snapshot->store) {
        sample_counts_deinit(counts);
        counts->store = sample_store_retain(snapshot->store);
        column_init(&counts->ends, sizeof(struct stack_ends));
    }
    take_new_stacks(counts, snapshot);
    take_new_frames(counts, snapshot->frame_count);
    take_new_samples(counts, snapshot);
}
