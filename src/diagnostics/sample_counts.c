#include "diagnostics/sample_counts.h"

#include "base/containers/bulk.h"
#include "base/prefetch.h"

enum { PREFETCH_DISTANCE = 32 };

void sample_counts_deinit(struct sample_counts *counts)
{
    g_clear_pointer(&counts->store, sample_store_release);
    g_clear_pointer(&counts->of_stack, bulk_free);
    g_free(counts->of_leaf);
    *counts = (struct sample_counts){0};
}

static void add_count(struct sample_count *sum, struct sample_count part)
{
    sum->samples += part.samples;
    sum->walked += part.walked;
}

/* What one sample of each context counts for. Branch histories and derived events only repeat the recorded
 * samples. */
static struct sample_count *count_of_contexts(const struct snapshot *snapshot)
{
    struct sample_count *of_context = g_new0(struct sample_count, snapshot->context_count);
    for (context_id id = {0}; id.index < snapshot->context_count; id.index++) {
        const struct context *context = store_context(snapshot->store, id);
        if (context->flags & CONTEXT_HISTORY || summary_event(&snapshot->summary, context->event)->is_derived)
            continue;
        const uint64_t count = context_sample_count(context);
        of_context[id.index] =
            (struct sample_count){count, context->flags & CONTEXT_FRAME_POINTERS ? count : 0};
    }
    return of_context;
}

static void count_by_stack(struct sample_counts *counts, const struct snapshot *snapshot)
{
    const uint32_t sample_count = snapshot->sample_count;
    const struct sample_store *store = counts->store;
    struct sample_count *of_stack = counts->of_stack;
    g_autofree struct sample_count *of_context = count_of_contexts(snapshot);
    for (uint32_t i = counts->counted; i < sample_count; i++) {
        const struct sample *sample = store_sample(store, i);
        if (!of_context[sample->context.index].samples)
            continue;
        if (i + PREFETCH_DISTANCE < sample_count)
            prefetch(&of_stack[store_sample(store, i + PREFETCH_DISTANCE)->stack.index]);
        add_count(&of_stack[sample->stack.index], of_context[sample->context.index]);
    }
    counts->counted = sample_count;
}

static void count_by_leaf(struct sample_counts *counts, uint32_t frame_count)
{
    g_free(counts->of_leaf);
    counts->of_leaf = g_new0(struct sample_count, frame_count);
    counts->truncated = (struct sample_count){0};
    counts->total = 0;
    for (stack_id id = {0}; id.index < counts->stack_count; id.index++) {
        const struct sample_count count = counts->of_stack[id.index];
        if (!count.samples)
            continue;
        const struct sequence *stack = store_stack(counts->store, id);
        prefetch_ahead(stack, 2);
        add_count(&counts->of_leaf[stack->values[0]], count);
        if (stack->values[stack->length - 1] == TRUNCATED_FRAME.index)
            add_count(&counts->truncated, count);
        counts->total += count.samples;
    }
}

void sample_counts_update(struct sample_counts *counts, const struct snapshot *snapshot)
{
    /* A live profile gets a new store each time that its samples decay. */
    if (counts->store != snapshot->store) {
        sample_counts_deinit(counts);
        counts->store = sample_store_retain(snapshot->store);
    }
    counts->stack_count = snapshot->stack_count;
    counts->of_stack = bulk_grow(counts->of_stack, counts->stack_count * sizeof *counts->of_stack);
    count_by_stack(counts, snapshot);
    count_by_leaf(counts, snapshot->frame_count);
}
