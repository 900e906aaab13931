#include "session/caches/view_cache.h"

#include "analysis/rows/walk.h"

enum {
    MOST_ROWS = 200000,
    SHORTEST_REFRESH_MICROSECONDS = 40000,
    STARVED_MICROSECONDS = 1000000, /* after this long, keys no longer put a refresh off */
    REST_PER_REFRESH = 3,           /* the loader needs the cores more */
};

void view_cache_init(struct view_cache *views, struct workspace *workspace)
{
    *views = (struct view_cache){
        .workspace = workspace, .nodes = g_ptr_array_new(), .timeline.workspace = workspace};
    tree_cache_init(&views->trees, workspace);
}

static void drop_rows(struct view_cache *views)
{
    g_clear_pointer(&views->listing, listing_release);
    g_ptr_array_set_size(views->nodes, 0);
}

static void replace_tree(struct view_cache *views, struct selection *selection, struct tree *tree)
{
    drop_rows(views);
    g_clear_pointer(&views->search, search_free);
    views->selection = selection;
    views->tree = tree;
    views->generation++;
}

void view_cache_deinit(struct view_cache *views)
{
    replace_tree(views, NULL, NULL);
    timeline_cache_deinit(&views->timeline);
    tree_cache_deinit(&views->trees);
    request_deinit(&views->walked);
    g_ptr_array_unref(views->nodes);
    g_free(views->searched_pattern);
}

bool view_cache_is_stale(const struct view_cache *views)
{
    const struct workspace *workspace = views->workspace;
    return views->selection &&
           (views->selection->snapshot != workspace->snapshot ||
            views->naming_version != workspace->symbols.naming_version ||
            (views->needs_details && views->detail_version != workspace->symbols.detail_version));
}

double view_cache_detail_share(const struct view_cache *views)
{
    const struct frame_symbols *symbols = &views->workspace->symbols;
    return views->wants_all_lines && symbols->frame_count
               ? (double)symbols->detailed_count / symbols->frame_count
               : 1;
}

bool view_cache_awaits_rows(const struct view_cache *views)
{
    return views->is_pending || view_cache_detail_share(views) < 1 ||
           (views->needs_details && view_cache_is_stale(views));
}

static void take_tree(struct view_cache *views, const struct query *query, enum tree_use use,
                      const atomic_bool *cancel)
{
    const int64_t start = g_get_monotonic_time();
    const struct cached_tree *cached = tree_cache_get(&views->trees, query, use, cancel);
    if (!cached)
        return;
    const bool is_refreshed = cached->selection != views->selection;
    replace_tree(views, cached->selection, cached->tree);
    views->emptying_filter = cached->emptying_filter;
    views->naming_version = cached->naming_version;
    views->detail_version = cached->detail_version;
    tree_cache_trim(&views->trees, views->tree);
    if (!is_refreshed)
        return;
    views->last_refresh = g_get_monotonic_time();
    views->next_refresh = views->last_refresh + MAX(REST_PER_REFRESH * (views->last_refresh - start),
                                                    SHORTEST_REFRESH_MICROSECONDS);
}

static bool update_tree(struct view_cache *views, const struct query *query, const atomic_bool *cancel)
{
    struct workspace *workspace = views->workspace;
    if (views->wants_all_lines)
        frame_symbols_want_all(&workspace->symbols);
    if (views->selection)
        selection_follow_symbols(views->selection);
    const int64_t now = g_get_monotonic_time();
    const bool is_final = workspace->is_loaded && !workspace_is_resolving(workspace);
    const bool is_due = view_cache_is_stale(views) && (now >= views->next_refresh || is_final);
    const struct scope scope = query_scope(query);
    const bool has_scope = views->selection && scope_equal(&views->selection->scope, &scope);
    const bool has_shape = has_scope && shape_equal(&views->tree->shape, &query->shape);
    const bool is_starved = has_shape && now >= views->last_refresh + STARVED_MICROSECONDS;
    /* Once all has been read, a tree that lacks some of it would only be replaced a moment later. */
    if (!has_shape || is_due)
        take_tree(views, query, !has_scope || is_due || is_final ? USE_FRESH : USE_ANY,
                  is_starved ? NULL : cancel);
    return has_shape || !is_cancelled(cancel);
}

static bool is_timeline(const struct view_cache *views)
{
    return views->tree && shape_traits(&views->tree->shape)->layout == LAYOUT_TIMELINE;
}

static bool shows_box(const struct view_cache *views)
{
    return is_timeline(views) && views->timeline.box_tree;
}

static bool update_timeline(struct view_cache *views, const struct request *request,
                            const atomic_bool *cancel)
{
    if (!is_timeline(views))
        return true;
    const struct data_version version = {views->selection->snapshot, views->naming_version,
                                         views->detail_version};
    const bool is_whole = timeline_cache_update(&views->timeline, request, version, cancel);
    if (views->box_generation != views->timeline.box_generation)
        replace_tree(views, views->selection, views->tree);
    views->box_generation = views->timeline.box_generation;
    return is_whole || !is_cancelled(cancel);
}

static bool keep_row(void *data, const struct row *row, struct node *node)
{
    struct view_cache *views = data;
    g_array_append_vals(views->listing->rows, row, 1);
    g_ptr_array_add(views->nodes, node);
    return true;
}

static bool walk_again(struct view_cache *views, const struct request *request)
{
    /* Going to a match opens rows, and that need not cost another search of all the stacks. */
    if (views->search && (search_is_of_rows(views->search) || request->position.folds.has_expansions ||
                          views->walked.position.folds.has_expansions))
        g_clear_pointer(&views->search, search_free);
    drop_rows(views);
    request_deinit(&views->walked);
    request_copy(&views->walked, request);
    struct listing *listing = views->listing = listing_new();
    listing->query = request->query;
    listing->event = views->selection->event;
    listing->scale = shows_box(views) ? scale_of_series(&views->tree->scale, SIDE_NEW) : views->tree->scale;
    memcpy(listing->unfiltered, views->selection->unfiltered, sizeof listing->unfiltered);
    listing->emptying_filter = views->emptying_filter;
    listing->warning = views->selection->warning;
    listing->failure = views->selection->failure;
    const struct walk walk = {
        .folds = &request->position.folds,
        .threshold = shows_box(views) ? G_MAXDOUBLE : request->query.threshold,
        .percent_limit = request->query.percent_limit,
        .pinned = shows_box(views) ? views->timeline.box->path : request->position.cursor.path,
        .zoom = request->position.zoom,
        .flame_columns = MAX(request->viewport.columns * 2 / 3, 1),
        .most_neighbours = MAX(request->viewport.rows / 2, 5) - 2,
        .most_rows = MOST_ROWS,
        .opens_chains = true,
        .arena = &listing->storage,
        .emit = keep_row,
        .data = views,
    };
    const bool has_rows = shape_traits(&request->query.shape)->layout != LAYOUT_FINDINGS;
    const struct walk_outcome outcome =
        has_rows ? walk_tree(view_cache_row_tree(views), &walk) : (struct walk_outcome){0};
    listing->hit_limit = outcome.hit_limit;
    views->is_pending = outcome.is_pending;
    views->walked_detail_version = views->workspace->symbols.detail_version;
    if (outcome.is_cancelled)
        drop_rows(views);
    return !outcome.is_cancelled;
}

static bool has_rows_for(const struct view_cache *views, const struct request *request)
{
    const struct request *walked = &views->walked;
    const struct view_traits *traits = shape_traits(&request->query.shape);
    if (!views->listing || !shape_equal(&walked->query.shape, &request->query.shape) ||
        !scope_equal(&walked->query.scope, &request->query.scope) ||
        !folds_equal(&walked->position.folds, &request->position.folds) ||
        !node_path_equal(&walked->position.zoom, &request->position.zoom) ||
        walked->query.threshold != request->query.threshold ||
        walked->query.percent_limit != request->query.percent_limit ||
        (traits->layout == LAYOUT_FLAME && walked->viewport.columns != request->viewport.columns) ||
        (traits->roots == ROOTS_AROUND && walked->viewport.rows != request->viewport.rows) ||
        (views->is_pending && views->walked_detail_version != views->workspace->symbols.detail_version))
        return false;
    /* The walk shows the cursor's node whatever it weighs, so one without a row calls for another walk. */
    struct row_cursor cursor = request->position.cursor;
    return shows_box(views) || node_path_equal(&walked->position.cursor.path, &cursor.path) ||
           row_cursor_locate(&cursor, views->listing);
}

bool view_cache_walk(struct view_cache *views, const struct request *request, const atomic_bool *cancel)
{
    if (!views->tree)
        return true;
    const bool has_rows = has_rows_for(views, request) || walk_again(views, request);
    /* The tree of an overdue refresh was made without the flag, so that it would get its first rows too. */
    views->tree->cancel = cancel;
    return has_rows;
}

struct query view_cache_query(const struct view_cache *views, const struct request *request)
{
    const struct snapshot *snapshot = views->workspace->snapshot;
    return snapshot && shape_traits(&request->query.shape)->layout == LAYOUT_FINDINGS
               ? findings_query(&request->query, &snapshot->summary)
               : request->query;
}

bool view_cache_update(struct view_cache *views, const struct request *request, const atomic_bool *cancel)
{
    const struct query query = view_cache_query(views, request);
    views->needs_details = query_needs_details(&query);
    views->wants_all_lines = views->needs_details || request->wants_all_lines;
    return update_tree(views, &query, cancel) && update_timeline(views, request, cancel) &&
           view_cache_walk(views, request, cancel);
}

struct search *view_cache_search(struct view_cache *views, const char *pattern, function_id function,
                                 const atomic_bool *cancel)
{
    if (views->search && g_strcmp0(pattern, views->searched_pattern) == 0 &&
        (pattern || function.index == views->searched_function.index))
        return views->search;
    g_clear_pointer(&views->search, search_free);
    g_free(views->searched_pattern);
    views->searched_pattern = g_strdup(pattern);
    views->searched_function = function;
    g_autoptr(GRegex) compiled = pattern ? search_compile(pattern, NULL) : NULL;
    views->tree->cancel = cancel;
    const GArray *rows = views->listing->rows;
    views->search = search_new(views->tree, &views->walked.position.folds, (const struct row *)rows->data,
                               rows->len, (struct search_target){compiled, function});
    return views->search;
}

struct timeline *view_cache_timeline(const struct view_cache *views)
{
    return shows_box(views) ? timeline_cache_result(&views->timeline) : NULL;
}

struct tree *view_cache_row_tree(const struct view_cache *views)
{
    return shows_box(views) ? views->timeline.box_tree : views->tree;
}
