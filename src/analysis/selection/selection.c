#include "analysis/selection/selection.h"

#include "analysis/my_code/my_code.h"
#include "analysis/selection/events.h"
#include "analysis/selection/filter_checks.h"
#include "analysis/selection/stack_filter.h"
#include "analysis/selection/stack_sums.h"
#include "analysis/selection/wakers.h"
#include "analysis/symbols/inferred_stacks.h"
#include "base/containers/bulk.h"

#include <string.h>

static void set_scale(struct selection *selection)
{
    const struct summary *summary = &selection->snapshot->summary;
    const struct scale *scale = &selection->scale;
    struct scope scope = selection->scope;
    /* Other events have no samples that were reached the same way. */
    if (selection->followed)
        scope_drop_further_events(&scope);
    selection->scale = scope_scale(&scope, summary, selection->event);
    for (uint32_t side = 0; side < scale_sides(scale); side++) {
        const struct event *event = summary_event(summary, scale->series[side].event);
        selection->unfiltered[side] = event->totals[scale_base_is_event(scale) ? SIDE_NEW : side];
        selection->unfiltered[side].weight *= power_of_ten(scale->decimals - event->decimals);
    }
}

static uint32_t group_of_context(struct selection *selection, context_id id)
{
    const struct sample_facts facts = {selection->snapshot, store_context(selection->snapshot->store, id),
                                       selection->symbols};
    struct key_value values[MOST_SORT_KEYS] = {0};
    for (uint32_t i = 0; i < selection->group_keys.count; i++) {
        const struct sort_key *key = &selection->group_keys.keys[i];
        if (key->descriptor->of_sample)
            values[i] = key->descriptor->of_sample(facts, key->argument);
    }
    return tuple_table_intern(&selection->groups, values, NULL);
}

static void sum_by_context(struct selection *selection, const atomic_bool *cancel)
{
    g_autofree struct context_use *uses = context_uses_new(selection, cancel);
    for (context_id id = {0};
         id.index < selection->snapshot->context_count && !is_cancelled_at(cancel, id.index); id.index++)
        if (uses[id.index].series_count)
            uses[id.index].group = group_of_context(selection, id);
    selection_sum_samples(selection, uses, cancel);
}

/* The value of such a key is known only once the samples have been summed by stack. */
static void group_by_stack_key(struct selection *selection, uint32_t key_index)
{
    struct key_value *of_stack = BULK_NEW(struct key_value, (size_t)selection->stack_count + 1);
    selection->group_keys.keys[key_index].descriptor->of_stacks(selection, of_stack);
    for (uint32_t i = 0; i < selection->stack_count; i++) {
        struct key_value values[MOST_SORT_KEYS];
        memcpy(values, tuple_table_at(&selection->groups, selection->stacks[i].group),
               selection->groups.key_size);
        values[key_index] = of_stack[i];
        selection->stacks[i].group = tuple_table_intern(&selection->groups, values, NULL);
    }
    bulk_free(of_stack);
}

static bool has_stack_key(const struct sort_keys *keys)
{
    for (uint32_t i = 0; i < keys->count; i++)
        if (keys->keys[i].descriptor->of_stacks)
            return true;
    return false;
}

static bool chooses_samples(const struct filter *filter)
{
    return filter->effect == KEEPS_BY_TIME || filter->effect == FOLLOWS_WAKERS ||
           (filter->effect == KEEPS_BY_KEY && !filter->key.descriptor->of_stacks);
}

bool selection_can_narrow_to(const struct selection *selection, const struct scope *scope)
{
    const struct scope *wider = &selection->scope;
    const struct sort_keys group_keys = sort_keys_part(&scope->sort, false);
    if (selection->hidden || selection->followed || selection->failure || has_stack_key(&group_keys) ||
        scope->filter_count < wider->filter_count || !sort_keys_equal(&group_keys, &selection->group_keys))
        return false;
    /* Filters that both have must mean the same, and one on functions looks into inline levels if they are
     * on. */
    const bool sees_other_levels = scope->inline_frames != wider->inline_frames;
    for (uint32_t i = 0; i < scope->filter_count; i++)
        if (i < wider->filter_count ? sees_other_levels && !chooses_samples(scope->filters[i])
                                    : chooses_samples(scope->filters[i]))
            return false;
    struct scope start = *scope;
    start.filter_count = wider->filter_count;
    start.inline_frames = wider->inline_frames;
    start.fold_recursion = wider->fold_recursion;
    start.tells_my_code = wider->tells_my_code;
    start.sort = wider->sort;
    return scope_equal(&start, wider);
}

struct stack_copy {
    struct weighted_stack *to;
    const struct weighted_stack *from;
};

static void copy_span(void *data, unsigned part G_GNUC_UNUSED, struct span span)
{
    const struct stack_copy *copy = data;
    memcpy(copy->to + span.start, copy->from + span.start, (span.end - span.start) * sizeof *copy->to);
}

/* Most of a copy's time goes to faulting its pages in, which all cores can do at once. */
static void copy_sums(struct selection *selection, const struct selection *wider)
{
    for (uint32_t i = 0; i < tuple_table_count(&wider->groups); i++)
        tuple_table_intern(&selection->groups, tuple_table_at(&wider->groups, i), NULL);
    selection->stack_count = wider->stack_count;
    selection->stacks = BULK_NEW(struct weighted_stack, (size_t)wider->stack_count + 1);
    parallel_for(selection->parallelism, wider->stack_count, copy_span,
                 &(struct stack_copy){selection->stacks, wider->stacks});
}

static struct selection *start_selection(struct snapshot *snapshot, struct frame_symbols *symbols,
                                         const struct scope *scope, event_id event,
                                         struct parallelism parallelism)
{
    struct selection *selection = g_new(struct selection, 1);
    *selection = (struct selection){snapshot_retain(snapshot),
                                    symbols,
                                    .scope = *scope,
                                    .event = event,
                                    .is_history = scope->branch_history &&
                                                  summary_event(&snapshot->summary, event)->has_history,
                                    .parallelism = parallelism,
                                    .group_keys = sort_keys_part(&scope->sort, false)};
    if (scope->infers_frames && !selection->is_history)
        selection->inferred = inferred_stacks_retain(symbols->inferred, snapshot->store);
    key_value_table_init(&selection->groups, &selection->group_keys);
    return selection;
}

/* `wider` has the sums to start from, or is NULL. */
static struct selection *finish_selection(struct selection *selection, const struct selection *wider,
                                          const atomic_bool *cancel)
{
    selection_follow_wake_ups(selection, cancel);
    set_scale(selection);
    if (wider)
        copy_sums(selection, wider);
    else
        sum_by_context(selection, cancel);
    selection_filter_stacks(selection, wider ? wider->scope.filter_count : 0, cancel);
    for (uint32_t i = 0; i < selection->group_keys.count && !is_cancelled(cancel); i++)
        if (selection->group_keys.keys[i].descriptor->of_stacks)
            group_by_stack_key(selection, i);
    selection_hide_functions(selection, cancel);
    if (is_cancelled(cancel)) {
        selection_free(selection);
        return NULL;
    }
    selection->stack_count = selection->failure ? 0 : selection->stack_count;
    selection->warning = scope_find_mistake(&selection->scope, selection->snapshot, selection->symbols);
    for (uint32_t i = 0; i < selection->stack_count; i++)
        tally_add(&selection->scale.whole[selection->stacks[i].series], stack_tally(&selection->stacks[i]));
    return selection;
}

struct selection *selection_new(struct snapshot *snapshot, struct frame_symbols *symbols,
                                const struct scope *scope, event_id event, struct parallelism parallelism,
                                const atomic_bool *cancel)
{
    struct selection *selection = start_selection(snapshot, symbols, scope, event, parallelism);
    selection->my_code = my_code_new(scope, symbols);
    return finish_selection(selection, NULL, cancel);
}

struct selection *selection_new_like(const struct selection *other, const struct scope *scope, event_id event,
                                     const atomic_bool *cancel)
{
    struct selection *selection =
        start_selection(other->snapshot, other->symbols, scope, event, other->parallelism);
    selection->my_code = my_code_new_like(other->my_code, scope);
    const bool is_wider = event.index == other->event.index && selection_can_narrow_to(other, scope);
    return finish_selection(selection, is_wider ? other : NULL, cancel);
}

void selection_free(struct selection *selection)
{
    inferred_stacks_release(selection->inferred);
    snapshot_release(selection->snapshot);
    tuple_table_deinit(&selection->groups);
    g_clear_pointer(&selection->hidden, g_byte_array_unref);
    g_clear_pointer(&selection->not_mine, g_byte_array_unref);
    g_clear_pointer(&selection->followed, g_array_unref);
    my_code_release(selection->my_code);
    bulk_free(selection->stacks);
    g_free(selection);
}

bool selection_each_sample(const struct selection *selection,
                           void (*visit)(void *data, const struct selected_sample *sample), void *data,
                           const atomic_bool *cancel)
{
    const struct snapshot *snapshot = selection->snapshot;
    const struct filter *times = selection_time_filter(selection);
    g_autofree struct context_use *uses = context_uses_new(selection, cancel);
    g_autofree uint32_t *index_plus_one = g_new0(uint32_t, (size_t)snapshot->stack_count + 1);
    for (uint32_t i = 0; i < selection->stack_count; i++)
        index_plus_one[selection->stacks[i].id.index] = i + 1;
    for (uint32_t i = 0; i < selection_source_count(selection) && !is_cancelled_at(cancel, i); i++) {
        const struct sample *sample = selection_source_sample(selection, i);
        const struct context_use *use = &uses[sample->context.index];
        uint64_t weight = sample->weight;
        if (!use->series_count || use->series[0] != SIDE_NEW || !index_plus_one[sample->stack.index] ||
            (times && !sample_is_in_time(snapshot, times, sample, &weight)))
            continue;
        visit(data, &(struct selected_sample){i,
                                              sample,
                                              store_context(snapshot->store, sample->context),
                                              &selection->stacks[index_plus_one[sample->stack.index] - 1],
                                              {use->samples, weight * use->factors[0]}});
    }
    return !is_cancelled(cancel);
}

const struct filter *selection_seek_emptying_filter(const struct selection *selection,
                                                    const atomic_bool *cancel)
{
    struct scope scope = selection->scope;
    for (scope.filter_count = 0; scope.filter_count <= selection->scope.filter_count; scope.filter_count++) {
        struct selection *trial = selection_new(selection->snapshot, selection->symbols, &scope,
                                                selection->event, selection->parallelism, cancel);
        const bool is_empty = trial && trial->stack_count == 0;
        g_clear_pointer(&trial, selection_free);
        if (is_empty)
            return scope.filter_count ? scope.filters[scope.filter_count - 1] : NULL;
    }
    return NULL;
}
