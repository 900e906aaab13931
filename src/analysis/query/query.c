#include "analysis/query/query.h"

#include <string.h>

enum { MOST_EVENTS_LISTED = 12 };

const char *const sort_key_names[SORT_KEY_COUNT] = {"comm", "pid",    "tid",     "cpu",
                                                    "dso",  "symbol", "srcline", "srcfile"};

struct query query_default(void)
{
    return (struct query){
        .scope = {.event_index = NO_INDEX, .infers_frames = true, .sort = {2, {SORT_DSO, SORT_SYMBOL}}},
        .threshold = 0.5};
}

struct query query_as_text(const struct query *query)
{
    const struct view_traits *traits = shape_traits(&query->shape);
    struct query text = *query;
    text.shape.view = traits->as_text;
    if (traits->text_sort)
        sort_keys_parse(traits->text_sort, &text.scope.sort, NULL);
    return text;
}

const struct sort_keys *query_sort_keys(const struct query *query)
{
    return shape_traits(&query->shape)->roots == ROOTS_HOTSPOTS ? &query->scope.sort : NULL;
}

bool sort_keys_have(const struct sort_keys *sort, enum sort_key key)
{
    for (uint32_t i = 0; i < sort->count; i++)
        if (sort->keys[i] == key)
            return true;
    return false;
}

bool sort_keys_parse(const char *list, struct sort_keys *sort, GError **error)
{
    g_auto(GStrv) words = g_strsplit(list, ",", -1);
    struct sort_keys parsed = {0};
    for (char **word = words; *word; word++) {
        /* perf's habit names these columns, which are always there. */
        if (g_str_equal(*word, "overhead") || g_str_equal(*word, "period") || g_str_equal(*word, "sample"))
            continue;
        enum sort_key key = SORT_COMM;
        while (key < SORT_KEY_COUNT && (strlen(*word) < 3 || !g_str_has_prefix(sort_key_names[key], *word)))
            key++;
        if (key == SORT_KEY_COUNT)
            return error_set_usage(
                error,
                "unknown sort key '%s'; the keys are symbol, dso, comm, pid, tid, cpu, srcline and srcfile",
                *word);
        if (!sort_keys_have(&parsed, key))
            parsed.keys[parsed.count++] = key;
    }
    if (!parsed.count)
        return error_set_usage(error, "sort needs a key, such as symbol");
    *sort = parsed;
    return true;
}

bool scope_add_filter(struct scope *scope, const struct filter *filter)
{
    if (scope->filter_count == MAX_FILTERS)
        return false;
    scope->filters[scope->filter_count++] = filter;
    return true;
}

const struct filter *scope_find_filter(const struct scope *scope, enum filter_kind kind)
{
    for (uint32_t i = scope->filter_count; i-- > 0;)
        if (scope->filters[i]->kind == kind)
            return scope->filters[i];
    return NULL;
}

void scope_remove_filters(struct scope *scope, enum filter_kind kind)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < scope->filter_count; i++)
        if (scope->filters[i]->kind != kind)
            scope->filters[kept++] = scope->filters[i];
    scope->filter_count = kept;
}

bool scope_equal(const struct scope *left, const struct scope *right)
{
    return left->event_name == right->event_name && left->event_index == right->event_index &&
           left->filter_count == right->filter_count &&
           memcmp(left->filters, right->filters, left->filter_count * sizeof(void *)) == 0 &&
           left->inline_frames == right->inline_frames && left->fold_recursion == right->fold_recursion &&
           left->branch_history == right->branch_history && left->infers_frames == right->infers_frames &&
           left->sort.count == right->sort.count &&
           memcmp(left->sort.keys, right->sort.keys, left->sort.count * sizeof *left->sort.keys) == 0;
}

bool shape_equal(const struct shape *left, const struct shape *right)
{
    return left->view == right->view && left->mode == right->mode &&
           left->hotspot_direction == right->hotspot_direction && left->key == right->key &&
           left->inverted == right->inverted && left->by_total == right->by_total &&
           left->by_change == right->by_change && left->normalize == right->normalize &&
           left->around.index == right->around.index;
}

bool query_needs_details(const struct query *query)
{
    const struct sort_keys *sort = &query->scope.sort;
    return query->scope.inline_frames || query->shape.key != KEY_FUNCTION ||
           (query->shape.view == VIEW_HOTSPOTS &&
            (sort_keys_have(sort, SORT_SRCLINE) || sort_keys_have(sort, SORT_SRCFILE)));
}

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

bool scope_find_event(const struct scope *scope, const struct summary *summary, event_id *event,
                      GError **error)
{
    guint64 index = scope->event_index;
    if (index == NO_INDEX && !scope->event_name)
        index = default_event(summary).index;
    else if (index == NO_INDEX)
        g_ascii_string_to_unsigned(scope->event_name, 10, 0, NO_INDEX, &index, NULL);
    for (int exactly = 1; scope->event_name && exactly >= 0; exactly--)
        for (uint32_t i = 0; index == NO_INDEX && i < summary->events->len; i++)
            if (is_named(summary_event(summary, (event_id){i})->name, scope->event_name, exactly))
                index = i;
    event->index = (uint32_t)index;
    if (index < summary->events->len)
        return true;
    g_autofree char *events = list_events(summary, SIDES);
    return error_set(error, "there is no event %s; the events, from index 0, are: %s",
                     scope->event_name ? scope->event_name : "yet", events);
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

bool scope_check(const struct scope *scope, const struct summary *summary, GError **error)
{
    event_id id;
    if (!refuse_empty(summary, SIDE_NEW, error) || !refuse_empty(summary, SIDE_BASE, error) ||
        !scope_find_event(scope, summary, &id, error))
        return false;
    const struct tally *totals = summary_event(summary, id)->totals;
    if (!summary_has_samples(summary, SIDE_BASE) || !totals[SIDE_NEW].samples == !totals[SIDE_BASE].samples)
        return true;
    g_autofree char *old_events = list_events(summary, SIDE_BASE);
    g_autofree char *new_events = list_events(summary, SIDE_NEW);
    return error_set(error, "cannot compare unlike events: the base has %s, and the new profile has %s",
                     old_events, new_events);
}

enum sort_key sort_keys_title(const struct sort_keys *sort)
{
    if (sort_keys_have(sort, SORT_SYMBOL))
        return SORT_SYMBOL;
    return sort_keys_have(sort, SORT_SRCLINE) ? SORT_SRCLINE : sort->keys[sort->count - 1];
}

bool percent_parse(const char *text, double *percent)
{
    char *end;
    const double value = g_ascii_strtod(text, &end);
    if (end == text || end[*end == '%'] != '\0' || !(value >= 0 && value <= 100))
        return false;
    *percent = value;
    return true;
}
