#include "analysis/selection/events.h"

#include "profile/event_name.h"

#include <string.h>

enum { MOST_EVENTS_LISTED = 12, USUAL_CLOCK_INTERVAL = 1000 * 1000 };

/* With `side` SIDES, even those without samples. */
static char *list_events(const struct summary *summary, enum side side)
{
    GString *list = g_string_new(NULL);
    unsigned listed = 0;
    for (uint32_t i = 0; i < summary->events->len && listed < MOST_EVENTS_LISTED; i++) {
        const struct event *event = summary_event(summary, (event_id){i});
        if (side == SIDES || event->totals[side].samples)
            g_string_append_printf(list, "%s%s", listed++ ? ", " : "", event->name);
    }
    return g_string_free(list, FALSE);
}

/* Best is an event that both sides have, and then one that the new side has. */
static event_id default_event(const struct summary *summary)
{
    event_id best = {0};
    unsigned best_rank = 0;
    for (uint32_t i = 0; i < summary->events->len; i++) {
        const struct tally *totals = summary_event(summary, (event_id){i})->totals;
        const bool is_preferred = summary->has_default_event && summary->default_event.index == i;
        const unsigned rank = totals[SIDE_NEW].samples
                                  ? 2U + (totals[SIDE_BASE].samples ? 2 : 0) + is_preferred
                                  : totals[SIDE_BASE].samples != 0;
        if (rank > best_rank) {
            best_rank = rank;
            best.index = i;
        }
    }
    return summary->is_differential ? summary->default_event : best;
}

/* "cycles" also finds "cycles:u" and "cpu_core/cycles/". */
static bool is_named(const char *event, const char *name, bool exactly)
{
    g_autofree char *with_modifier = g_strconcat(name, ":", NULL);
    g_autofree char *within_unit = g_strconcat("/", name, "/", NULL);
    return exactly ? g_str_equal(event, name)
                   : g_str_has_prefix(event, with_modifier) || strstr(event, within_unit);
}

static bool goes_by(const struct event *event, const char *name, bool exactly)
{
    return is_named(event->name, name, exactly) ||
           (event->other_name && is_named(event->other_name, name, exactly));
}

static bool find_event(const struct summary *summary, const char *name, event_id *event, GError **error)
{
    guint64 index = NO_INDEX;
    g_ascii_string_to_unsigned(name, 10, 0, NO_INDEX, &index, NULL);
    for (int exactly = 1; exactly >= 0; exactly--)
        for (uint32_t i = 0; index == NO_INDEX && i < summary->events->len; i++)
            if (goes_by(summary_event(summary, (event_id){i}), name, exactly))
                index = i;
    event->index = (uint32_t)index;
    if (index < summary->events->len)
        return true;
    g_autofree char *events = list_events(summary, SIDES);
    return error_set(error, "there is no event %s; the events, from index 0, are: %s", name, events);
}

bool scope_find_event(const struct scope *scope, const struct summary *summary, event_id *event,
                      GError **error)
{
    if (scope->event_index == NO_INDEX && scope->event_name)
        return find_event(summary, scope->event_name, event, error);
    event->index = scope->event_index == NO_INDEX ? default_event(summary).index : scope->event_index;
    return event->index < summary->events->len || error_set(error, "there is no such event yet");
}

static bool refuse_unusable(const struct summary *summary, event_id id, GError **error)
{
    const struct event *event = summary_event(summary, id);
    return !event->unusable_reason ||
           error_set(error, "%s cannot be shown: %s", event->name, event->unusable_reason);
}

static bool check_further_events(const struct scope *scope, const struct summary *summary, GError **error)
{
    event_id id;
    for (uint32_t i = 0; i < scope->further_count; i++)
        if (!find_event(summary, scope->further_names[i], &id, error) || !refuse_unusable(summary, id, error))
            return false;
    return true;
}

static bool refuse_empty(const struct summary *summary, enum side side, GError **error)
{
    for (uint32_t i = 0; i < summary->inputs->len && !summary_has_samples(summary, side); i++) {
        if (summary_input(summary, i)->side != side)
            continue;
        const struct remark *fault =
            summary->faults->len ? &g_array_index(summary->faults, struct remark, 0) : NULL;
        const bool has_cause = fault && fault->input == i;
        return error_set(error, "%s: has no samples%s%s", summary_input(summary, i)->name,
                         has_cause ? ": " : "", has_cause ? fault->text : "");
    }
    return true;
}

bool side_skips_kernel(const struct summary *summary, enum side side)
{
    for (event_id id = {0}; id.index < summary->events->len; id.index++)
        if (summary_event(summary, id)->totals[side].samples &&
            event_name_skips_kernel(summary_event(summary, id)->name))
            return true;
    return false;
}

bool scope_check(const struct scope *scope, const struct summary *summary, GError **error)
{
    event_id id;
    if (scope_find_event(scope, summary, &id, NULL) && !refuse_unusable(summary, id, error))
        return false;
    if (!refuse_empty(summary, SIDE_NEW, error) || !refuse_empty(summary, SIDE_BASE, error) ||
        !scope_find_event(scope, summary, &id, error) || !check_further_events(scope, summary, error))
        return false;
    if (scope->compares_runs && summary->inputs->len > MOST_RUNS)
        return error_set(error, "at most %d runs can be compared, both sides together", MOST_RUNS);
    const struct tally *totals = summary_event(summary, id)->totals;
    if (!summary_has_samples(summary, SIDE_BASE) || !totals[SIDE_NEW].samples == !totals[SIDE_BASE].samples)
        return true;
    g_autofree char *old_events = list_events(summary, SIDE_BASE);
    g_autofree char *new_events = list_events(summary, SIDE_NEW);
    return error_set(error, "cannot compare unlike events: the base has %s, and the new profile has %s%s",
                     old_events, new_events,
                     side_skips_kernel(summary, SIDE_BASE) != side_skips_kernel(summary, SIDE_NEW)
                         ? "; :u means that the kernel is not sampled, so record both as the same user"
                         : "");
}

static double clock_interval(const struct summary *summary)
{
    for (event_id id = {0}; id.index < summary->events->len; id.index++) {
        const struct event *event = summary_event(summary, id);
        const struct tally all = event->totals[SIDE_NEW];
        if (!event->is_derived && event->unit == UNIT_NANOSECONDS && all.samples)
            return (double)all.weight / (double)all.samples;
    }
    return USUAL_CLOCK_INTERVAL;
}

static void add_series(struct scale *scale, const struct summary *summary, event_id id)
{
    const struct event *event = summary_event(summary, id);
    const bool is_measured = event->is_derived && event->unit == UNIT_NANOSECONDS;
    scale->series[scale->series_count++] = (struct series){id,
                                                           event->name,
                                                           event->unit,
                                                           event->decimals,
                                                           event->is_presummed,
                                                           .tick = is_measured ? clock_interval(summary) : 0};
}

static void add_further_series(struct scale *scale, const struct summary *summary, event_id id)
{
    for (uint32_t i = 0; i < scale->series_count; i++)
        if (scale->series[i].event.index == id.index)
            return;
    if (scale->series_count < MOST_EVENT_SERIES)
        add_series(scale, summary, id);
}

static bool is_sum(const struct summary *summary, event_id id)
{
    for (event_id part = {0}; part.index < summary->events->len; part.index++)
        if (part.index != id.index && summary_event_includes(summary, id, part))
            return true;
    return false;
}

/* A tracepoint is "system:name", while what follows a counter's colon are a few letters of modifiers. */
static bool is_tracepoint(const struct event *event)
{
    const char *colon = strchr(event->name, ':');
    return colon && colon[1 + strspn(colon + 1, "ukhIGHpPSDWeb")] != '\0';
}

/* On a hybrid CPU, sums go with sums, and one kind of core's counters with each other. pprof's "samples" only
 * counts the samples of the event beside it. */
static bool is_counter_beside(const struct summary *summary, event_id id, event_id chosen)
{
    const struct event *event = summary_event(summary, id);
    const struct event *shown = summary_event(summary, chosen);
    return !event->is_presummed && !is_tracepoint(event) && !is_tracepoint(shown) &&
           (!event->is_derived || is_sum(summary, id)) && (!shown->is_derived || is_sum(summary, chosen)) &&
           event->is_in_sum == shown->is_in_sum;
}

static void add_further_events(struct scale *scale, const struct scope *scope, const struct summary *summary)
{
    event_id id;
    for (uint32_t i = 0; i < scope->further_count; i++)
        if (find_event(summary, scope->further_names[i], &id, NULL))
            add_further_series(scale, summary, id);
    if (scope->further_events == FURTHER_NAMED ||
        (scope->further_events == FURTHER_COUNTERS && scale->compares))
        return;
    for (id.index = 0; id.index < summary->events->len && scale->series_count < MOST_EVENT_SERIES; id.index++)
        if (summary_event(summary, id)->totals[SIDE_NEW].samples &&
            (scope->further_events == FURTHER_ALL || is_counter_beside(summary, id, scale->series->event)))
            add_further_series(scale, summary, id);
}

static void add_runs(struct scale *scale, const struct summary *summary)
{
    uint32_t counts[SIDES] = {0};
    for (uint32_t i = 0; i < summary->inputs->len; i++)
        counts[summary_input(summary, i)->side]++;
    if (!counts[SIDE_NEW] || !counts[SIDE_BASE] || summary->inputs->len > MOST_RUNS)
        return;
    for (uint32_t i = 0; i < scale->series_count; i++)
        scale->series[i].run_count = counts[i == SIDE_BASE ? SIDE_BASE : SIDE_NEW];
    scale->series_count += summary->inputs->len;
    scale->base_factor = (double)counts[SIDE_NEW] / counts[SIDE_BASE];
}

struct scale scope_scale(const struct scope *scope, const struct summary *summary, event_id event)
{
    const bool has_base = summary_has_samples(summary, SIDE_BASE);
    const bool is_paired = summary->is_differential && !scope->event_name &&
                           event.index == summary->default_event.index && !has_base;
    struct scale scale = {.compares = is_paired || has_base, .base_factor = 1};
    struct series *chosen = &scale.series[SIDE_NEW];
    add_series(&scale, summary, event);
    if (scale.compares) {
        add_series(&scale, summary, is_paired ? summary->base_event : event);
        chosen->decimals = MAX(chosen->decimals, scale.series[SIDE_BASE].decimals);
        scale.series[SIDE_BASE].decimals = chosen->decimals;
    }
    scale.unit = chosen->unit;
    scale.decimals = chosen->decimals;
    scale.weighs_samples = chosen->weighs_samples;
    add_further_events(&scale, scope, summary);
    if (scope->compares_runs && has_base)
        add_runs(&scale, summary);
    return scale;
}

bool scale_base_is_event(const struct scale *scale)
{
    return scale->compares && scale->series[SIDE_BASE].event.index != scale->series[SIDE_NEW].event.index;
}
