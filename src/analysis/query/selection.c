#include "analysis/query/selection.h"

#include "analysis/query/stack_filter.h"
#include "base/containers/bulk.h"
#include "base/containers/key_map.h"

#include <string.h>

/* What becomes of the samples of one context. */
struct context_fate {
    uint64_t factor; /* to the scale's decimals; 0 drops them */
    uint32_t group;
    enum side side;
};

static bool is_plain_difference(const struct selection *selection)
{
    const struct summary *summary = &selection->snapshot->summary;
    return summary->is_differential && !selection->scope.event_name &&
           selection->event.index == summary->default_event.index && !summary_has_samples(summary, SIDE_BASE);
}

static void set_scale(struct selection *selection)
{
    const struct summary *summary = &selection->snapshot->summary;
    const struct event *event = summary_event(summary, selection->event);
    const bool is_paired = is_plain_difference(selection);
    const struct event *base = is_paired ? summary_event(summary, summary->base_event) : event;
    selection->scale = (struct scale){
        .compares = is_paired || summary_has_samples(summary, SIDE_BASE),
        .base_factor = 1,
        .unit = event->unit,
        .decimals = MAX(event->decimals, base->decimals),
        .weighs_samples = event->is_presummed,
    };
    selection->unfiltered[SIDE_NEW] = event->totals[SIDE_NEW];
    selection->unfiltered[SIDE_BASE] = base->totals[is_paired ? SIDE_NEW : SIDE_BASE];
    selection->unfiltered[SIDE_NEW].weight *= power_of_ten(selection->scale.decimals - event->decimals);
    selection->unfiltered[SIDE_BASE].weight *= power_of_ten(selection->scale.decimals - base->decimals);
    selection->is_history = selection->scope.branch_history && event->has_history;
}

static struct context_fate judge_context(const struct selection *selection, const struct context *context,
                                         bool is_paired)
{
    const bool is_paired_base =
        is_paired && context->event.index == selection->snapshot->summary.base_event.index;
    bool is_kept = (context->event.index == selection->event.index || is_paired_base) &&
                   selection->is_history == ((context->flags & CONTEXT_HISTORY) != 0);
    for (uint32_t i = 0; is_kept && i < selection->scope.filter_count; i++)
        is_kept = filter_keeps_context(selection->scope.filters[i], context);
    return (struct context_fate){
        .factor = is_kept ? power_of_ten(selection->scale.decimals - context->decimals) : 0,
        .side = is_paired_base || context->flags & CONTEXT_BASE ? SIDE_BASE : SIDE_NEW,
    };
}

static struct context_fate *judge_contexts(const struct selection *selection)
{
    const struct snapshot *snapshot = selection->snapshot;
    const bool is_paired = is_plain_difference(selection);
    struct context_fate *fates = g_new0(struct context_fate, snapshot->context_count + 1);
    for (uint32_t i = 0; i < snapshot->context_count; i++)
        fates[i] = judge_context(selection, store_context(snapshot->store, (context_id){i}), is_paired);
    return fates;
}

static struct group group_of(struct selection *selection, const struct context *context)
{
    const struct sort_keys *sort = &selection->scope.sort;
    struct group group = {0};
    if (sort_keys_have(sort, SORT_COMM))
        group.comm = frame_symbols_thread_name(selection->symbols, context->comm, context->tid);
    group.pid = sort_keys_have(sort, SORT_PID) ? context->pid : 0;
    group.tid = sort_keys_have(sort, SORT_TID) ? context->tid : 0;
    group.cpu = sort_keys_have(sort, SORT_CPU) ? context->cpu : 0;
    group.input = sort_keys_have(sort, SORT_PID) || sort_keys_have(sort, SORT_TID) ? context->input : 0;
    return group;
}

static bool keeps_time(const struct selection *selection, const struct sample *sample)
{
    const struct snapshot *snapshot = selection->snapshot;
    const struct input *input =
        summary_input(&snapshot->summary, store_context(snapshot->store, sample->context)->input);
    for (uint32_t i = 0; i < selection->scope.filter_count; i++)
        if (!filter_keeps_time(selection->scope.filters[i], input, sample->time))
            return false;
    return true;
}

/* Until the gaps are closed, a stack's stack is at its id. Those for its other groups and side follow all. */
struct summing {
    struct selection *selection;
    const struct context_fate *fates;
    const atomic_bool *cancel;
    struct key_map others;
    size_t capacity;
    struct span kept[MOST_THREADS];
};

static void point_at_stack(const struct selection *selection, struct weighted_stack *stack, stack_id id)
{
    const struct sequence *frames = store_stack(selection->snapshot->store, id);
    stack->frames = (const frame_id *)frames->values;
    stack->depth = frames->length >> selection->is_history;
}

static struct weighted_stack *other_stack(struct summing *summing, stack_id stack,
                                          const struct context_fate *fate)
{
    struct selection *selection = summing->selection;
    const uint64_t key = (uint64_t)stack.index << 32 | fate->group << 1 | fate->side;
    const size_t index = selection->snapshot->stack_count + (size_t)key_map_number(&summing->others, key);
    if (index == summing->capacity)
        selection->stacks =
            bulk_grow(selection->stacks, (summing->capacity *= 2) * sizeof(struct weighted_stack));
    if (!selection->stacks[index].frames)
        point_at_stack(selection, &selection->stacks[index], stack);
    return &selection->stacks[index];
}

static void add_sample(struct summing *summing, const struct sample *sample, const struct context_fate *fate)
{
    struct weighted_stack *stack = &summing->selection->stacks[sample->stack.index];
    if (G_UNLIKELY((stack->group != fate->group || stack->side != fate->side) && stack->samples))
        stack = other_stack(summing, sample->stack, fate);
    stack->group = fate->group;
    stack->side = fate->side;
    stack->weight += sample->weight * fate->factor;
    stack->samples++;
}

static struct span keep_sampled(struct selection *selection, struct span stacks)
{
    uint32_t end = stacks.start;
    for (stack_id id = {stacks.start}; id.index < stacks.end; id.index++) {
        if (selection->stacks[id.index].samples) {
            prefetch_ahead(store_stack(selection->snapshot->store, id), 2);
            selection->stacks[end] = selection->stacks[id.index];
            point_at_stack(selection, &selection->stacks[end++], id);
        }
    }
    return (struct span){stacks.start, end};
}

/* Samples meet their stacks at random, so each batch is picked and prefetched before it is added. */
static void sum_span(void *data, unsigned part, struct span stacks)
{
    enum { BATCH = 64 };
    struct summing *summing = data;
    struct selection *selection = summing->selection;
    const struct snapshot *snapshot = selection->snapshot;
    const bool checks_time = scope_find_filter(&selection->scope, FILTER_TIME);
    for (uint32_t next = 0; next < snapshot->sample_count && !is_cancelled(summing->cancel);) {
        const struct sample *batch[BATCH];
        uint32_t count = 0;
        for (; count < BATCH && next < snapshot->sample_count; next++) {
            batch[count] = store_sample(snapshot->store, next);
            count += batch[count]->stack.index - stacks.start < stacks.end - stacks.start;
        }
        for (uint32_t i = 0; i < count; i++)
            prefetch(&selection->stacks[batch[i]->stack.index]);
        for (uint32_t i = 0; i < count; i++) {
            const struct context_fate *fate = &summing->fates[batch[i]->context.index];
            if (fate->factor && (!checks_time || keeps_time(selection, batch[i])))
                add_sample(summing, batch[i], fate);
        }
    }
    summing->kept[part] = keep_sampled(selection, stacks);
}

void selection_append_stacks(struct selection *selection, const struct span *spans, unsigned count)
{
    for (const struct span *span = spans; span < spans + count; span++) {
        memmove(selection->stacks + selection->stack_count, selection->stacks + span->start,
                (span->end - span->start) * sizeof *selection->stacks);
        selection->stack_count += span->end - span->start;
    }
}

static bool sum_samples(struct selection *selection, const struct context_fate *fates,
                        const atomic_bool *cancel)
{
    const uint32_t stack_count = selection->snapshot->stack_count;
    struct summing summing = {selection, fates, cancel, .capacity = (size_t)stack_count + 1};
    selection->stacks = BULK_NEW(struct weighted_stack, summing.capacity);
    struct parallelism parallelism = selection->parallelism;
    /* The other stacks are numbered in one map. */
    if (selection->scale.compares || tuple_table_count(&selection->groups) > 1)
        parallelism.size = 1;
    selection_append_stacks(selection, summing.kept,
                            parallel_for(parallelism, stack_count, sum_span, &summing));
    selection_append_stacks(selection, &(struct span){stack_count, stack_count + summing.others.count}, 1);
    key_map_deinit(&summing.others);
    return !is_cancelled(cancel);
}

struct selection *selection_new(struct snapshot *snapshot, struct frame_symbols *symbols,
                                const struct scope *scope, event_id event, struct parallelism parallelism,
                                const atomic_bool *cancel)
{
    struct selection *selection = g_new(struct selection, 1);
    *selection =
        (struct selection){snapshot_retain(snapshot), symbols, *scope, event, .parallelism = parallelism};
    tuple_table_init(&selection->groups, sizeof(struct group), sizeof(struct group));
    set_scale(selection);
    g_autofree struct context_fate *fates = judge_contexts(selection);
    for (uint32_t i = 0; i < snapshot->context_count; i++) {
        const struct group group = group_of(selection, store_context(snapshot->store, (context_id){i}));
        fates[i].group = fates[i].factor ? tuple_table_intern(&selection->groups, &group, NULL) : 0;
    }
    if (!sum_samples(selection, fates, cancel)) {
        selection_free(selection);
        return NULL;
    }
    selection_filter_stacks(selection);
    for (uint32_t i = 0; i < selection->stack_count; i++)
        tally_add(&selection->scale.whole[selection->stacks[i].side], stack_tally(&selection->stacks[i]));
    return selection;
}

void selection_free(struct selection *selection)
{
    snapshot_release(selection->snapshot);
    tuple_table_deinit(&selection->groups);
    g_clear_pointer(&selection->hidden, g_byte_array_unref);
    bulk_free(selection->stacks);
    g_free(selection);
}

void selection_visit_samples(const struct selection *selection,
                             void (*visit)(void *data, const struct sample *sample,
                                           const struct context *context, uint64_t weight),
                             void *data)
{
    const struct snapshot *snapshot = selection->snapshot;
    g_autofree struct context_fate *fates = judge_contexts(selection);
    const bool is_filtered = selection->scope.filter_count > 0;
    struct key_map kept_stacks = {0};
    for (uint32_t i = 0; is_filtered && i < selection->stack_count; i++)
        key_map_set(&kept_stacks, (uintptr_t)selection->stacks[i].frames, 0);
    for (uint32_t i = 0; i < snapshot->sample_count; i++) {
        const struct sample *sample = store_sample(snapshot->store, i);
        const struct context_fate *fate = &fates[sample->context.index];
        if (!fate->factor || fate->side != SIDE_NEW)
            continue;
        if (!is_filtered ||
            (keeps_time(selection, sample) &&
             key_map_get(&kept_stacks, (uintptr_t)store_stack(snapshot->store, sample->stack)->values) !=
                 KEY_MAP_ABSENT))
            visit(data, sample, store_context(snapshot->store, sample->context),
                  sample->weight * fate->factor);
    }
    key_map_deinit(&kept_stacks);
}

const struct filter *selection_find_emptying_filter(const struct selection *selection)
{
    struct scope scope = selection->scope;
    for (scope.filter_count = 0; scope.filter_count <= selection->scope.filter_count; scope.filter_count++) {
        struct selection *trial = selection_new(selection->snapshot, selection->symbols, &scope,
                                                selection->event, selection->parallelism, NULL);
        const bool is_empty = trial->stack_count == 0;
        selection_free(trial);
        if (is_empty)
            return scope.filter_count ? scope.filters[scope.filter_count - 1] : NULL;
    }
    return NULL;
}
