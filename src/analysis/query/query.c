#include "analysis/query/query.h"

#include <string.h>

struct query query_default(void)
{
    return (struct query){
        .scope = {.event_index = NO_INDEX,
                  .infers_frames = true,
                  .sort = {2, {sort_key_new(&dso_key, NULL), sort_key_new(&symbol_key, NULL)}}},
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
    static const struct sort_keys by_line = {1, {{&source_line_key, "symbol", NULL}}};
    const struct view_traits *traits = shape_traits(&query->shape);
    return traits->is_of_my_lines ? &by_line : traits->roots == ROOTS_HOTSPOTS ? &query->scope.sort : NULL;
}

struct scope query_scope(const struct query *query)
{
    struct scope scope = query->scope;
    if (shape_traits(&query->shape)->is_of_my_lines) {
        scope.sort = *query_sort_keys(query);
        scope.tells_my_code = true;
    }
    /* The user's functions are often inlined into a library's, and the other way round. */
    scope.inline_frames |= scope.tells_my_code || scope_find_filter(&scope, FILTER_MY_CODE);
    return scope;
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
    /* A thread that was chosen before a step to the wakers says whose wakers they are, and so it stays. */
    const bool chooses_threads = kind == FILTER_COMMS || kind == FILTER_PIDS || kind == FILTER_TIDS;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < scope->filter_count && chooses_threads; i++)
        kept = scope->filters[i]->kind == FILTER_WAKERS ? i : kept;
    for (uint32_t i = kept; i < scope->filter_count; i++)
        if (scope->filters[i]->kind != kind)
            scope->filters[kept++] = scope->filters[i];
    scope->filter_count = kept;
}

bool scope_add_further_event(struct scope *scope, const char *name, GError **error)
{
    if (g_str_equal(name, "all"))
        scope->further_events = FURTHER_ALL;
    else if (scope->further_count < G_N_ELEMENTS(scope->further_names))
        scope->further_names[scope->further_count++] = name;
    else
        return error_set_usage(error, "at most %zu further events can be shown",
                               G_N_ELEMENTS(scope->further_names));
    return true;
}

void scope_drop_further_events(struct scope *scope)
{
    scope->further_events = FURTHER_NAMED;
    scope->further_count = 0;
}

static bool have_same_events(const struct scope *left, const struct scope *right)
{
    return left->event_name == right->event_name && left->event_index == right->event_index &&
           left->further_events == right->further_events && left->further_count == right->further_count &&
           memcmp(left->further_names, right->further_names, left->further_count * sizeof(char *)) == 0;
}

bool scope_equal(const struct scope *left, const struct scope *right)
{
    return have_same_events(left, right) && left->compares_runs == right->compares_runs &&
           left->filter_count == right->filter_count &&
           memcmp(left->filters, right->filters, left->filter_count * sizeof(void *)) == 0 &&
           left->inline_frames == right->inline_frames && left->fold_recursion == right->fold_recursion &&
           left->branch_history == right->branch_history && left->infers_frames == right->infers_frames &&
           left->tells_my_code == right->tells_my_code && sort_keys_equal(&left->sort, &right->sort);
}

enum direction shape_direction(const struct shape *shape)
{
    const struct view_traits *traits = shape_traits(shape);
    if (!traits->can_reverse)
        return traits->direction;
    if (traits->roots == ROOTS_HOTSPOTS)
        return shape->hotspot_direction;
    return shape->inverted ? TOWARD_CALLERS : TOWARD_CALLEES;
}

bool shape_equal(const struct shape *left, const struct shape *right)
{
    return left->view == right->view && left->mode == right->mode &&
           left->hotspot_direction == right->hotspot_direction && left->key == right->key &&
           left->inverted == right->inverted && left->by_total == right->by_total &&
           left->by_change == right->by_change && left->normalize == right->normalize &&
           left->order_series == right->order_series && left->order_ratio == right->order_ratio &&
           (shape_traits(left)->roots != ROOTS_AROUND || left->around.index == right->around.index);
}

bool query_needs_details(const struct query *query)
{
    const struct sort_keys *sort = query_sort_keys(query);
    for (uint32_t i = 0; i < query->scope.filter_count; i++)
        if (query->scope.filters[i]->effect == KEEPS_BY_KEY &&
            query->scope.filters[i]->key.descriptor->needs_details)
            return true;
    return query_scope(query).inline_frames || query->shape.key != KEY_FUNCTION ||
           (sort && sort_keys_need_details(sort));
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
