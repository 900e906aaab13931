#include "analysis/selection.h"

#include "analysis/lens.h"
#include "base/bulk.h"
#include "base/key_map.h"

#include <string.h>

enum { CANCEL_INTERVAL = 4096 };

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
        group.comm = catalog_thread_name(selection->catalog, context->comm, context->tid);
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

static uint32_t add_entry(struct selection *selection, stack_id id, const struct context_fate *fate,
                          size_t *capacity)
{
    if (selection->entry_count == *capacity) {
        *capacity *= 2;
        selection->entries = bulk_grow(selection->entries, *capacity * sizeof(struct entry));
    }
    const struct sequence *stack = store_stack(selection->snapshot->store, id);
    selection->entries[selection->entry_count] =
        (struct entry){(const frame_id *)stack->values, .depth = stack->length >> selection->is_history,
                       fate->group, fate->side};
    return selection->entry_count++;
}

/* Samples meet their stacks at random, and reaching an entry takes two loads, one after the other. */
static inline void prefetch_entries(const struct selection *selection, const uint32_t *first_plus_one,
                                    uint32_t at)
{
    enum { DISTANCE = 16 };
    const struct sample_store *store = selection->snapshot->store;
    if (at + 2 * DISTANCE >= selection->snapshot->sample_count)
        return;
    prefetch(&first_plus_one[store_sample(store, at + 2 * DISTANCE)->stack.index]);
    const stack_id near = store_sample(store, at + DISTANCE)->stack;
    const uint32_t first = first_plus_one[near.index];
    prefetch(first ? (const void *)&selection->entries[first - 1] : store_stack(store, near));
}

/* A stack is mostly in one group and on one side, so an array finds its first entry and a map the others. */
static bool sum_samples(struct selection *selection, const struct context_fate *fates,
                        const atomic_bool *cancel)
{
    const struct snapshot *snapshot = selection->snapshot;
    const bool checks_time = scope_find_filter(&selection->scope, FILTER_TIME);
    size_t capacity = (size_t)snapshot->stack_count + 1;
    selection->entries = BULK_NEW(struct entry, capacity);
    uint32_t *first_plus_one = BULK_NEW(uint32_t, capacity);
    struct key_map others = {0};
    for (uint32_t i = 0; i < snapshot->sample_count && (i % CANCEL_INTERVAL || !is_cancelled(cancel)); i++) {
        prefetch_entries(selection, first_plus_one, i);
        const struct sample *sample = store_sample(snapshot->store, i);
        const struct context_fate *fate = &fates[sample->context.index];
        if (!fate->factor || (checks_time && !keeps_time(selection, sample)))
            continue;
        if (!first_plus_one[sample->stack.index])
            first_plus_one[sample->stack.index] = add_entry(selection, sample->stack, fate, &capacity) + 1;
        uint32_t index = first_plus_one[sample->stack.index] - 1;
        if (selection->entries[index].group != fate->group || selection->entries[index].side != fate->side) {
            const uint64_t key = (uint64_t)sample->stack.index << 32 | fate->group << 1 | fate->side;
            if ((index = key_map_get(&others, key)) == KEY_MAP_ABSENT)
                key_map_set(&others, key, index = add_entry(selection, sample->stack, fate, &capacity));
        }
        selection->entries[index].weight += sample->weight * fate->factor;
        selection->entries[index].samples++;
    }
    key_map_deinit(&others);
    bulk_free(first_plus_one);
    return !is_cancelled(cancel);
}

static bool hides_frames(const struct filter *filter)
{
    return filter->kind >= FILTER_HIDE;
}

void selection_follow_catalog(struct selection *selection)
{
    const uint32_t count = tuple_table_count(&selection->catalog->functions);
    while (selection->hidden && selection->hidden->len < count) {
        guint8 is_hidden = false;
        for (uint32_t i = 0; i < selection->scope.filter_count && !is_hidden; i++)
            is_hidden = hides_frames(selection->scope.filters[i]) &&
                        filter_matches_function(selection->scope.filters[i], selection->catalog,
                                                (function_id){selection->hidden->len});
        g_byte_array_append(selection->hidden, &is_hidden, 1);
    }
}

struct sifting {
    struct selection *selection;
    const struct filter *filter;
    bool *frame_matches;
    struct span kept[LARGEST_TEAM]; /* at the start of each span */
};

static bool has_match(const bool *frame_matches, const frame_id *frames, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (frame_matches[frames[i].index])
            return true;
    return false;
}

static bool looks_past_leaf(const struct filter *filter)
{
    return filter->kind == FILTER_FOCUS || filter->kind == FILTER_IGNORE;
}

static void sift_span(void *data, unsigned part, struct span span)
{
    struct sifting *sifting = data;
    struct entry *entries = sifting->selection->entries;
    uint32_t end = span.start;
    for (uint32_t i = span.start; i < span.end; i++) {
        prefetch_ahead(entries[i].frames, 2);
        const uint32_t depth = looks_past_leaf(sifting->filter) ? entries[i].depth : 1;
        if (has_match(sifting->frame_matches, entries[i].frames, depth) !=
            (sifting->filter->kind == FILTER_IGNORE))
            entries[end++] = entries[i];
    }
    sifting->kept[part] = (struct span){span.start, end};
}

static bool *match_frames(const struct selection *selection, const struct filter *filter)
{
    const struct catalog *catalog = selection->catalog;
    const uint32_t function_count = tuple_table_count(&catalog->functions);
    g_autofree bool *function_matches = g_new(bool, function_count);
    for (uint32_t i = 0; i < function_count; i++)
        function_matches[i] = filter_matches_function(filter, catalog, (function_id){i});
    const struct lens lens = lens_plain(catalog, selection->scope.inline_frames);
    bool *frame_matches = g_new0(bool, catalog->frame_count);
    for (frame_id frame = {0}; frame.index < catalog->frame_count; frame.index++) {
        const uint16_t innermost = lens_innermost_level(&lens, frame);
        for (uint32_t level = looks_past_leaf(filter) ? 0 : innermost; level <= innermost; level++)
            frame_matches[frame.index] |=
                function_matches[catalog->sites[catalog_site_of(catalog, frame, level).index].function.index];
    }
    return frame_matches;
}

/* Looks at the stack as it was recorded, before any frame is hidden or folded. */
static void apply_stack_filter(struct selection *selection, const struct filter *filter)
{
    struct sifting sifting = {selection, filter, .frame_matches = match_frames(selection, filter)};
    const unsigned parts = team_run(selection->team, selection->entry_count, sift_span, &sifting);
    selection->entry_count = 0;
    for (const struct span *kept = sifting.kept; kept < sifting.kept + parts; kept++) {
        memmove(selection->entries + selection->entry_count, selection->entries + kept->start,
                (kept->end - kept->start) * sizeof *selection->entries);
        selection->entry_count += kept->end - kept->start;
    }
    g_free(sifting.frame_matches);
}

/* A sample with no frame left has no caller to charge, and goes. */
static void drop_hidden_stacks(struct selection *selection)
{
    const struct lens lens = lens_of(selection, KEY_FUNCTION);
    uint32_t kept = 0;
    struct step step;
    for (uint32_t i = 0; i < selection->entry_count; i++)
        if (lens_first(&lens, &selection->entries[i], TOWARD_CALLERS, &step))
            selection->entries[kept++] = selection->entries[i];
    selection->entry_count = kept;
}

static void apply_stack_filters(struct selection *selection)
{
    for (uint32_t i = 0; i < selection->scope.filter_count; i++) {
        const struct filter *filter = selection->scope.filters[i];
        if (hides_frames(filter) && !selection->hidden)
            selection->hidden = g_byte_array_new();
        else if (!hides_frames(filter) && filter->kind > FILTER_TIME)
            apply_stack_filter(selection, filter);
    }
    selection_follow_catalog(selection);
    if (selection->hidden)
        drop_hidden_stacks(selection);
}

struct selection *selection_new(struct snapshot *snapshot, struct catalog *catalog, const struct scope *scope,
                                event_id event, const atomic_bool *cancel)
{
    struct selection *selection = g_new(struct selection, 1);
    *selection =
        (struct selection){snapshot_retain(snapshot), catalog, *scope, event, .team = team_of_all_cores()};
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
    apply_stack_filters(selection);
    for (uint32_t i = 0; i < selection->entry_count; i++)
        tally_add(&selection->scale.whole[selection->entries[i].side], entry_tally(&selection->entries[i]));
    return selection;
}

void selection_free(struct selection *selection)
{
    snapshot_release(selection->snapshot);
    tuple_table_deinit(&selection->groups);
    g_clear_pointer(&selection->hidden, g_byte_array_unref);
    bulk_free(selection->entries);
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
    for (uint32_t i = 0; is_filtered && i < selection->entry_count; i++)
        key_map_set(&kept_stacks, (uintptr_t)selection->entries[i].frames, 0);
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

const struct filter *selection_find_emptier(const struct selection *selection)
{
    struct scope scope = selection->scope;
    for (scope.filter_count = 0; scope.filter_count <= selection->scope.filter_count; scope.filter_count++) {
        struct selection *trial =
            selection_new(selection->snapshot, selection->catalog, &scope, selection->event, NULL);
        const bool is_empty = trial->entry_count == 0;
        selection_free(trial);
        if (is_empty)
            return scope.filter_count ? scope.filters[scope.filter_count - 1] : NULL;
    }
    return NULL;
}
