#include "session/position.h"

void tree_position_deinit(struct tree_position *position)
{
    folds_deinit(&position->folds);
    node_path_deinit(&position->zoom);
    node_path_deinit(&position->cursor.path);
    *position = (struct tree_position){0};
}

void tree_position_assign(struct tree_position *to, const struct tree_position *from)
{
    tree_position_deinit(to);
    to->cursor = from->cursor;
    to->timeline = from->timeline;
    folds_copy(&to->folds, &from->folds);
    node_path_copy(&to->zoom, &from->zoom);
    node_path_copy(&to->cursor.path, &from->cursor.path);
}

static void remember_function(struct row_cursor *cursor, const struct listing *listing)
{
    const struct row *row = cursor->row < listing->rows->len ? listing_row(listing, cursor->row) : NULL;
    if (!row || !row->has_function || g_str_equal(row->name, PLACEHOLDER_NAME))
        return;
    cursor->has_function = true;
    cursor->function = query_scope(&listing->query).inline_frames ? row->function : row->compiled_function;
}

void row_cursor_select(struct row_cursor *cursor, const struct listing *listing, uint32_t index)
{
    cursor->state = CURSOR_ON_NODE;
    cursor->row = index;
    node_path_of_row(listing_row(listing, 0), index, &cursor->path);
    remember_function(cursor, listing);
}

void row_cursor_to_top(struct row_cursor *cursor)
{
    cursor->state = CURSOR_AT_TOP;
    node_path_deinit(&cursor->path);
}

void row_cursor_to_function(struct row_cursor *cursor, function_id function)
{
    cursor->state = CURSOR_TO_FUNCTION;
    cursor->has_function = true;
    cursor->function = function;
}

void row_cursor_descend(struct row_cursor *cursor, uint64_t child_path)
{
    cursor->state = CURSOR_ON_NODE;
    node_path_append(&cursor->path, child_path);
}

void row_cursor_to_root(struct row_cursor *cursor)
{
    cursor->path.length = MIN(cursor->path.length, 1);
}

bool row_cursor_locate(struct row_cursor *cursor, const struct listing *listing)
{
    const uint32_t found = cursor->path.length ? listing_find(listing, &cursor->path, cursor->row) : 0;
    const bool is_exact = !cursor->path.length || (found != NO_INDEX && listing_row(listing, found)->path ==
                                                                            node_path_end(&cursor->path));
    cursor->row = found != NO_INDEX ? found : MIN(cursor->row, MAX(listing->rows->len, 1) - 1);
    if (is_exact && !row_cursor_is_jumping(cursor))
        remember_function(cursor, listing);
    return is_exact;
}

bool row_cursor_equal(const struct row_cursor *left, const struct row_cursor *right)
{
    return left->state == right->state && node_path_equal(&left->path, &right->path) &&
           (left->state != CURSOR_TO_FUNCTION || left->function.index == right->function.index) &&
           (left->state != CURSOR_TO_MATCH || left->rank == right->rank);
}
