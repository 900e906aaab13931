#include "session/jump.h"

enum arrival { ARRIVED, NOTHING_FOUND, CANCELLED };

static enum arrival go_to_match(struct view_cache *views, struct request *request, const char *pattern,
                                struct search_outcome *outcome, const atomic_bool *cancel)
{
    struct tree_position *position = &request->position;
    struct node_path *path = &position->cursor.path;
    struct search *search = view_cache_search(views, pattern, position->cursor.function, cancel);
    if (!search)
        return CANCELLED;
    const int64_t count = search_count(search);
    const int64_t rank = pattern && count ? (position->cursor.rank % count + count) % count : 0;
    *outcome = (struct search_outcome){(uint32_t)count, (uint32_t)rank, search_percent(search),
                                       .failure = search_failure(search)};
    if (!count)
        return NOTHING_FOUND;
    search_node_path(search, outcome->rank, path);
    position->cursor.state = CURSOR_ON_NODE;
    folds_reveal(&position->folds, path);
    if (position->zoom.length &&
        !node_path_has(path, position->zoom.length - 1, node_path_end(&position->zoom)))
        node_path_deinit(&position->zoom);
    return view_cache_walk(views, request, cancel) ? ARRIVED : CANCELLED;
}

static enum arrival go_to_function(struct view_cache *views, struct request *request,
                                   const atomic_bool *cancel)
{
    struct search_outcome unused;
    return go_to_match(views, request, NULL, &unused, cancel);
}

/* With inline frames off, the tree has no rows for these functions. */
static bool matches_inlined_function(struct frame_symbols *symbols, const char *pattern,
                                     const atomic_bool *cancel)
{
    g_autoptr(GRegex) compiled = search_compile(pattern, NULL);
    g_autofree bool *is_tried = g_new0(bool, tuple_table_count(&symbols->functions));
    enum pattern_outcome outcome = PATTERN_NO_MATCH;
    for (uint32_t i = 0; i < symbols->site_count && outcome == PATTERN_NO_MATCH && !is_cancelled(cancel);
         i++) {
        const function_id function = symbols->sites[i].function;
        if (!symbols->sites[i].level || is_tried[function.index])
            continue;
        is_tried[function.index] = true;
        outcome = pattern_match(compiled, frame_symbols_function(symbols, function)->name);
        if (outcome == PATTERN_NO_MATCH)
            outcome = pattern_match(compiled, frame_symbols_short_name(symbols, function));
    }
    return outcome == PATTERN_MATCH;
}

static enum arrival go_to_pattern(struct view_cache *views, struct request *request,
                                  struct search_outcome *outcome, const atomic_bool *cancel)
{
    const enum arrival arrival =
        request->pattern ? go_to_match(views, request, request->pattern, outcome, cancel) : NOTHING_FOUND;
    if (arrival == NOTHING_FOUND && request->pattern && request->wants_all_lines && !outcome->failure &&
        !view_cache_awaits_rows(views))
        outcome->has_inlined_match =
            matches_inlined_function(&views->workspace->symbols, request->pattern, cancel);
    return is_cancelled(cancel) ? CANCELLED : arrival;
}

/* Past a row that costs more itself than any child does, the path is no longer the hottest. */
static bool leads_on(const struct listing *listing, uint32_t index, bool is_start)
{
    const struct row *row = listing_row(listing, index);
    const struct row *child =
        row->is_open && index + 1 < listing->rows->len ? listing_row(listing, index + 1) : NULL;
    return child && child->kind != ROW_MORE &&
           (is_start ||
            scale_weigh(&listing->scale, row->cost.self) <= scale_weigh(&listing->scale, child->cost.total));
}

static enum arrival go_to_hottest_leaf(const struct listing *listing, struct row_cursor *cursor)
{
    if (!row_cursor_locate(cursor, listing) || !listing->rows->len ||
        listing_row(listing, cursor->row)->is_pending)
        return NOTHING_FOUND;
    uint32_t end = cursor->row;
    while (leads_on(listing, end, end == cursor->row))
        end++;
    row_cursor_select(cursor, listing, end);
    return ARRIVED;
}

static enum arrival go_to_row(const struct listing *listing, struct row_cursor *cursor)
{
    if (cursor->row >= listing->rows->len)
        return NOTHING_FOUND;
    row_cursor_select(cursor, listing, cursor->row);
    return ARRIVED;
}

/* A node goes when frames are hidden or names arrive. One that an expansion made may only be late. */
static enum arrival stay_on_node(struct view_cache *views, struct request *request, const atomic_bool *cancel)
{
    struct row_cursor *cursor = &request->position.cursor;
    const bool may_return = view_cache_awaits_rows(views) && request->position.folds.has_expansions;
    if (row_cursor_locate(cursor, views->listing) || may_return || !cursor->has_function)
        return ARRIVED;
    return go_to_function(views, request, cancel);
}

static enum arrival go(struct view_cache *views, struct request *request, struct search_outcome *outcome,
                       const atomic_bool *cancel)
{
    struct row_cursor *cursor = &request->position.cursor;
    switch (cursor->state) {
    case CURSOR_TO_FUNCTION:
        return go_to_function(views, request, cancel);
    case CURSOR_TO_MATCH:
        return go_to_pattern(views, request, outcome, cancel);
    case CURSOR_TO_HOTTEST_LEAF:
        return go_to_hottest_leaf(views->listing, cursor);
    case CURSOR_TO_ROW:
        return go_to_row(views->listing, cursor);
    default:
        return stay_on_node(views, request, cancel);
    }
}

/* Other views follow the box's function only if the user has chosen the box. */
static void go_to_box(const struct timeline_cache *timeline, const struct listing *listing,
                      struct tree_position *position)
{
    struct row_cursor *cursor = &position->cursor;
    const struct node_path *path = &timeline->box->path;
    const uint32_t row = path->length ? listing_find(listing, path, 0) : NO_INDEX;
    node_path_deinit(&cursor->path);
    cursor->state = CURSOR_AT_TOP;
    cursor->row =
        row != NO_INDEX && listing_row(listing, row)->path == node_path_end(path) ? row : listing->rows->len;
    if (cursor->row < listing->rows->len && position->timeline.has_depth)
        row_cursor_select(cursor, listing, row);
    else
        node_path_copy(&cursor->path, path);
}

bool jump_resolve(struct view_cache *views, struct request *request, struct search_outcome *outcome,
                  const atomic_bool *cancel)
{
    struct row_cursor *cursor = &request->position.cursor;
    if (views->listing && view_cache_row_tree(views) != views->tree)
        go_to_box(&views->timeline, views->listing, &request->position);
    if (!views->listing || !listing_has_nodes(views->listing))
        return true;
    if (go(views, request, outcome, cancel) == CANCELLED)
        return false;
    /* While debug information is being read, what the cursor wants may still come. */
    const bool is_final = !view_cache_awaits_rows(views);
    if (row_cursor_is_jumping(cursor) && (is_final || outcome->failure))
        cursor->state = cursor->path.length ? CURSOR_ON_NODE : CURSOR_AT_TOP;
    if (!row_cursor_locate(cursor, views->listing) && is_final && views->listing->rows->len)
        row_cursor_select(cursor, views->listing, cursor->row);
    return true;
}
