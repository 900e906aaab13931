#include "session/request.h"

void request_copy(struct request *to, const struct request *from)
{
    *to = *from;
    to->position = (struct tree_position){0};
    tree_position_assign(&to->position, &from->position);
    to->pattern = g_strdup(from->pattern);
}

void request_deinit(struct request *request)
{
    tree_position_deinit(&request->position);
    g_free(request->pattern);
    *request = (struct request){0};
}

static bool query_equal(const struct query *left, const struct query *right)
{
    return scope_equal(&left->scope, &right->scope) && shape_equal(&left->shape, &right->shape) &&
           left->threshold == right->threshold && left->percent_limit == right->percent_limit;
}

static bool viewport_equal(const struct viewport *left, const struct viewport *right)
{
    return left->columns == right->columns && left->rows == right->rows &&
           left->rows_above_cursor == right->rows_above_cursor &&
           left->timeline_lanes == right->timeline_lanes && left->wants_locations == right->wants_locations;
}

static bool pane_equal(const struct pane_request *left, const struct pane_request *right)
{
    return left->is_open == right->is_open && left->covers_whole_profile == right->covers_whole_profile &&
           left->options.shows_instructions == right->options.shows_instructions &&
           left->options.shows_whole_file == right->options.shows_whole_file &&
           left->options.syntax == right->options.syntax && left->landing_file == right->landing_file &&
           left->landing_line == right->landing_line && left->side_list == right->side_list &&
           left->line == right->line;
}

static bool is_on_shown_row(const struct row_cursor *cursor, const struct listing *shown)
{
    return cursor->state == CURSOR_ON_NODE && shown && cursor->row < shown->rows->len &&
           listing_row(shown, cursor->row)->path == node_path_end(&cursor->path);
}

enum request_change request_compare(const struct request *before, const struct request *after,
                                    const struct listing *shown)
{
    const struct tree_position *from = &before->position;
    const struct tree_position *to = &after->position;
    const bool has_new_pattern = g_strcmp0(before->pattern, after->pattern) != 0;
    const bool has_moved = !row_cursor_equal(&from->cursor, &to->cursor) ||
                           (to->cursor.state == CURSOR_TO_MATCH && has_new_pattern);
    if (after->wants_all_lines > before->wants_all_lines || !query_equal(&before->query, &after->query) ||
        !folds_equal(&from->folds, &to->folds) || !node_path_equal(&from->zoom, &to->zoom) ||
        !timeline_position_equal(&from->timeline, &to->timeline) ||
        before->viewport.timeline_columns != after->viewport.timeline_columns ||
        (has_moved && !is_on_shown_row(&to->cursor, shown)))
        return CHANGE_ROWS;
    const bool is_same =
        !has_moved && !has_new_pattern && before->is_paused == after->is_paused &&
        before->sought_name == after->sought_name && before->source_maps == after->source_maps &&
        before->wants_all_lines == after->wants_all_lines &&
        viewport_equal(&before->viewport, &after->viewport) && pane_equal(&before->pane, &after->pane);
    return is_same ? CHANGE_NONE : CHANGE_DETAILS;
}

void query_choose_event(struct query *query, uint32_t event_index)
{
    query->scope.event_index = event_index;
    query->shape.order_series = query->shape.order_ratio = 0;
}

GRegex *search_compile(const char *pattern, GError **error)
{
    bool has_capital = false;
    for (const char *at = pattern; *at; at++)
        has_capital |= g_ascii_isupper(*at) && (at == pattern || at[-1] != '\\');
    return pattern_compile(pattern, !has_capital, error);
}
