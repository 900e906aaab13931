#include "analysis/selection/stack_sums.h"

#include "analysis/symbols/inferred_stacks.h"
#include "base/containers/bulk.h"
#include "base/containers/key_map.h"

#include <string.h>

enum { BATCH = 128 };

/* While summing, the selection's stacks are indexed by stack id; unused slots are removed afterwards. If a
 * stack turns up again in another group or series, that sum gets a slot after all of those. */
struct summing {
    struct selection *selection;
    const struct context_use *uses;
    const struct filter *times; /* or NULL */
    const atomic_bool *cancel;
    bool is_plain; /* all samples count whole, for series 0 and group 0 */
    struct key_map extra_slots;
    size_t capacity;
    struct span kept[MOST_THREADS];
};

static inline const struct sequence *frames_of(const struct selection *selection, stack_id id)
{
    return selection->inferred ? inferred_stacks_get(selection->inferred, id)
                               : store_stack(selection->snapshot->store, id);
}

static inline void point_at_frames(const struct selection *selection, struct weighted_stack *stack,
                                   stack_id id)
{
    const struct sequence *frames = frames_of(selection, id);
    stack->frames = (const frame_id *)frames->values;
    stack->depth = frames->length >> selection->is_history;
    stack->id = id;
}

static struct weighted_stack *extra_slot(struct summing *summing, stack_id id, uint32_t group,
                                         uint32_t series)
{
    struct selection *selection = summing->selection;
    const uint64_t key = (uint64_t)id.index << 32 | (group * MOST_SERIES + series);
    const size_t index =
        selection->snapshot->stack_count + (size_t)key_map_number(&summing->extra_slots, key);
    if (index == summing->capacity)
        selection->stacks =
            bulk_grow(selection->stacks, (summing->capacity *= 2) * sizeof(struct weighted_stack));
    if (!selection->stacks[index].frames)
        point_at_frames(selection, &selection->stacks[index], id);
    return &selection->stacks[index];
}

static void add_sample(struct summing *summing, const struct sample *sample)
{
    const struct context_use *use = &summing->uses[sample->context.index];
    uint64_t weight = sample->weight;
    if (G_UNLIKELY(summing->times) &&
        !sample_is_in_time(summing->selection->snapshot, summing->times, sample, &weight))
        return;
    for (unsigned i = 0; i < use->series_count; i++) {
        struct weighted_stack *stack = &summing->selection->stacks[sample->stack.index];
        if (G_UNLIKELY((stack->group != use->group || stack->series != use->series[i]) && stack->samples))
            stack = extra_slot(summing, sample->stack, use->group, use->series[i]);
        stack->group = use->group;
        stack->series = use->series[i];
        stack->weight += weight * use->factors[i];
        stack->samples += use->samples;
    }
}

/* Moves the slots that have samples to the start of the span, and returns where they now are. */
static struct span remove_unused_slots(struct selection *selection, struct span ids)
{
    uint32_t end = ids.start;
    for (stack_id id = {ids.start}; id.index < ids.end; id.index++) {
        if (selection->stacks[id.index].samples) {
            prefetch_ahead(store_stack(selection->snapshot->store, id), 2);
            selection->stacks[end] = selection->stacks[id.index];
            point_at_frames(selection, &selection->stacks[end++], id);
        }
    }
    return (struct span){ids.start, end};
}

static inline void add_plain_sample(struct weighted_stack *stack, const struct context_use *use,
                                    const struct sample *sample)
{
    stack->weight += sample->weight * use->factors[0];
    stack->samples += use->samples;
}

/* The slots are hit at random, so a batch of them is prefetched first. */
static void sum_batch(struct summing *summing, struct span ids, const struct sample *samples, uint32_t count)
{
    const struct context_use *uses = summing->uses;
    struct weighted_stack *stacks = summing->selection->stacks;
    const struct sample *used[BATCH];
    uint32_t used_count = 0;
    for (const struct sample *sample = samples; sample < samples + count; sample++) {
        prefetch_ahead(sample, 1);
        used[used_count] = sample;
        used_count += (uses[sample->context.index].series_count > 0) &
                      (sample->stack.index - ids.start < ids.end - ids.start);
    }
    for (uint32_t i = 0; i < used_count; i++)
        prefetch(&stacks[used[i]->stack.index]);
    if (summing->is_plain)
        for (uint32_t i = 0; i < used_count; i++)
            add_plain_sample(&stacks[used[i]->stack.index], &uses[used[i]->context.index], used[i]);
    else
        for (uint32_t i = 0; i < used_count; i++)
            add_sample(summing, used[i]);
}

/* Each thread reads all samples, and adds those whose stack id is in its span. */
static void sum_span(void *data, unsigned part, struct span ids)
{
    struct summing *summing = data;
    struct selection *selection = summing->selection;
    const uint32_t sample_count = selection_source_count(selection);
    for (uint32_t next = 0, count; next < sample_count && !is_cancelled(summing->cancel); next += count) {
        count =
            selection->followed ? 1 : (uint32_t)MIN(column_contiguous(next), MIN(sample_count - next, BATCH));
        sum_batch(summing, ids, selection_source_sample(selection, next), count);
    }
    summing->kept[part] = remove_unused_slots(selection, ids);
}

static void append_span(struct selection *selection, struct span span)
{
    memmove(selection->stacks + selection->stack_count, selection->stacks + span.start,
            (span.end - span.start) * sizeof *selection->stacks);
    selection->stack_count += span.end - span.start;
}

void selection_sum_samples(struct selection *selection, const struct context_use *uses,
                           const atomic_bool *cancel)
{
    const uint32_t id_count = selection->snapshot->stack_count;
    struct summing summing = {selection, uses, selection_time_filter(selection), cancel,
                              .capacity = (size_t)id_count + 1};
    selection->stacks = BULK_NEW(struct weighted_stack, summing.capacity);
    struct parallelism parallelism = selection->parallelism;
    /* Extra slots are numbered in one map, which threads cannot share. */
    if (selection->scale.series_count > 1 || tuple_table_count(&selection->groups) > 1)
        parallelism.size = 1;
    else
        summing.is_plain = !summing.times;
    const unsigned parts = parallel_for(parallelism, id_count, sum_span, &summing);
    for (unsigned part = 0; part < parts; part++)
        append_span(selection, summing.kept[part]);
    append_span(selection, (struct span){id_count, id_count + summing.extra_slots.count});
    key_map_deinit(&summing.extra_slots);
}
