#include "session/viewer.h"

#include "analysis/walk.h"

enum {
    MOST_ROWS = 200000,
    SHORTEST_REFRESH_MICROSECONDS = 40000,
    STARVED_MICROSECONDS = 1000000, /* after this long, keys no longer put a refresh off */
    REST_PER_REFRESH = 3,           /* the loader needs the cores more */
};

void viewer_init(struct viewer *viewer, struct workspace *workspace)
{
    *viewer = (struct viewer){.workspace = workspace, .nodes = g_ptr_array_new()};
}

static void drop_rows(struct viewer *viewer)
{
    g_clear_pointer(&viewer->listing, listing_release);
    g_ptr_array_set_size(viewer->nodes, 0);
}

static void replace_tree(struct viewer *viewer, struct selection *selection, struct tree *tree)
{
    drop_rows(viewer);
    g_clear_pointer(&viewer->search, search_free);
    g_clear_pointer(&viewer->tree, tree_free);
    if (selection != viewer->selection) {
        g_clear_pointer(&viewer->selection, selection_free);
        g_clear_pointer(&viewer->timeline, timeline_release);
        viewer->emptier = selection && !selection->entry_count ? selection_find_emptier(selection) : NULL;
    }
    viewer->selection = selection;
    viewer->tree = tree;
    viewer->generation++;
}

void viewer_deinit(struct viewer *viewer)
{
    replace_tree(viewer, NULL, NULL);
    request_deinit(&viewer->walked);
    g_ptr_array_unref(viewer->nodes);
    g_free(viewer->searched.pattern);
}

bool viewer_is_stale(const struct viewer *viewer)
{
    const struct workspace *workspace = viewer->workspace;
    return viewer->selection &&
           (viewer->selection->snapshot != workspace->snapshot ||
            viewer->naming_version != workspace->catalog.naming_version ||
            (viewer->needs_details && viewer->detail_version != workspace->catalog.detail_version));
}

static void select_again(struct viewer *viewer, const struct query *query, const atomic_bool *cancel)
{
    struct workspace *workspace = viewer->workspace;
    event_id event;
    if (!workspace->snapshot || !scope_find_event(&query->scope, &workspace->snapshot->summary, &event, NULL))
        return;
    const int64_t start = g_get_monotonic_time();
    struct selection *selection = selection_new(workspace->snapshot, &workspace->catalog, &query->scope,
                                                event, workspace->team, cancel);
    struct tree *tree = selection ? tree_new(selection, &query->shape, cancel) : NULL;
    if (!tree) {
        g_clear_pointer(&selection, selection_free);
        return;
    }
    replace_tree(viewer, selection, tree);
    viewer->naming_version = workspace->catalog.naming_version;
    viewer->detail_version = workspace->catalog.detail_version;
    viewer->last_refresh = g_get_monotonic_time();
    viewer->next_refresh = viewer->last_refresh + MAX(REST_PER_REFRESH * (viewer->last_refresh - start),
                                                      SHORTEST_REFRESH_MICROSECONDS);
}

static void arrange_again(struct viewer *viewer, const struct shape *shape, const atomic_bool *cancel)
{
    struct tree *tree = tree_new(viewer->selection, shape, cancel);
    if (tree)
        replace_tree(viewer, viewer->selection, tree);
}

static bool update_tree(struct viewer *viewer, const struct query *query, const atomic_bool *cancel)
{
    struct workspace *workspace = viewer->workspace;
    viewer->needs_details = query_needs_details(query);
    if (viewer->needs_details)
        catalog_want_all(&workspace->catalog);
    if (viewer->selection)
        selection_follow_catalog(viewer->selection);
    const int64_t now = g_get_monotonic_time();
    const bool is_final = workspace->is_loaded && !workspace_is_resolving(workspace);
    const bool is_due = viewer_is_stale(viewer) && (now >= viewer->next_refresh || is_final);
    const bool has_scope = viewer->selection && scope_equal(&viewer->selection->scope, &query->scope);
    const bool has_shape = has_scope && shape_equal(&viewer->tree->shape, &query->shape);
    const bool is_starved = has_shape && now >= viewer->last_refresh + STARVED_MICROSECONDS;
    if (!has_scope || is_due)
        select_again(viewer, query, is_starved ? NULL : cancel);
    else if (!has_shape)
        arrange_again(viewer, &query->shape, cancel);
    return has_shape || !is_cancelled(cancel);
}

static bool keep_row(void *data, const struct row *row, struct node *node)
{
    struct viewer *viewer = data;
    g_array_append_vals(viewer->listing->rows, row, 1);
    g_ptr_array_add(viewer->nodes, node);
    return true;
}

static void walk_again(struct viewer *viewer, const struct request *request)
{
    /* Going to a match opens rows, and that need not cost another search of all the stacks. */
    if (viewer->search && (search_is_of_rows(viewer->search) || request->folds.has_expansions ||
                           viewer->walked.folds.has_expansions))
        g_clear_pointer(&viewer->search, search_free);
    drop_rows(viewer);
    request_deinit(&viewer->walked);
    request_copy(&viewer->walked, request);
    struct listing *listing = viewer->listing = listing_new();
    listing->query = request->query;
    listing->event = viewer->selection->event;
    listing->scale = viewer->tree->scale;
    memcpy(listing->unfiltered, viewer->selection->unfiltered, sizeof listing->unfiltered);
    listing->emptier = viewer->emptier;
    const struct walk walk = {
        .folds = &request->folds,
        .threshold = request->query.threshold,
        .percent_limit = request->query.percent_limit,
        .pinned = request->cursor,
        .zoom = request->zoom,
        .flame_columns = MAX(request->columns * 2 / 3, 1),
        .most_neighbours = MAX(request->rows / 2, 5) - 2,
        .most_rows = MOST_ROWS,
        .opens_chains = true,
        .arena = &listing->storage,
        .emit = keep_row,
        .data = viewer,
    };
    const struct walk_outcome outcome = walk_tree(viewer->tree, &walk);
    listing->hit_limit = outcome.hit_limit;
    viewer->is_pending = outcome.is_pending;
    viewer->walked_detail_version = viewer->workspace->catalog.detail_version;
}

static bool has_rows_for(const struct viewer *viewer, const struct request *request)
{
    const struct request *walked = &viewer->walked;
    const enum view view = request->query.shape.view;
    if (!viewer->listing || !folds_equal(&walked->folds, &request->folds) ||
        !trail_equal(&walked->zoom, &request->zoom) || walked->query.threshold != request->query.threshold ||
        walked->query.percent_limit != request->query.percent_limit ||
        (view == VIEW_FLAME && walked->columns != request->columns) ||
        (view == VIEW_AROUND && walked->rows != request->rows) ||
        (viewer->is_pending && viewer->walked_detail_version != viewer->workspace->catalog.detail_version))
        return false;
    const uint32_t found = listing_find(viewer->listing, &request->cursor, viewer->cursor);
    return !request->cursor.length || trail_equal(&walked->cursor, &request->cursor) ||
           (found != NO_INDEX && listing_row(viewer->listing, found)->path == trail_end(&request->cursor));
}

bool viewer_update(struct viewer *viewer, const struct request *request, const atomic_bool *cancel)
{
    if (!update_tree(viewer, &request->query, cancel))
        return false;
    if (!viewer->tree)
        return true;
    if (!has_rows_for(viewer, request))
        walk_again(viewer, request);
    const uint32_t found = listing_find(viewer->listing, &request->cursor, viewer->cursor);
    viewer->cursor = found == NO_INDEX ? 0 : found;
    return true;
}

void viewer_seek(struct viewer *viewer, const struct request *request, struct seek_outcome *outcome,
                 const atomic_bool *cancel)
{
    const struct seek *seek = &request->seek;
    const uint64_t earlier_serial = outcome->serial;
    outcome->serial = seek->serial;
    outcome->count = 0;
    g_autoptr(GRegex) pattern = seek->pattern ? seek_compile(seek->pattern, NULL) : NULL;
    if (!viewer->listing || (seek->pattern && !pattern))
        return;
    if (g_strcmp0(seek->pattern, viewer->searched.pattern) != 0 ||
        seek->function.index != viewer->searched.function.index)
        g_clear_pointer(&viewer->search, search_free);
    if (!viewer->search) {
        const GArray *rows = viewer->listing->rows;
        viewer->search = search_new(viewer->tree, &viewer->walked.folds, (const struct row *)rows->data,
                                    rows->len, (struct search_target){pattern, seek->function}, cancel);
        g_free(viewer->searched.pattern);
        viewer->searched = (struct seek){.pattern = g_strdup(seek->pattern), .function = seek->function};
    }
    if (!viewer->search) {
        outcome->serial = earlier_serial;
        return;
    }
    const int64_t count = search_count(viewer->search);
    if (!count)
        return;
    outcome->count = (uint32_t)count;
    outcome->rank = (uint32_t)((seek->rank % count + count) % count);
    outcome->percent = search_percent(viewer->search);
    search_trail(viewer->search, outcome->rank, &outcome->trail);
}

static const char *locate_row(struct viewer *viewer, uint32_t index)
{
    const struct row *row = listing_row(viewer->listing, index);
    struct catalog *catalog = &viewer->workspace->catalog;
    site_id site;
    if (row->kind == ROW_LINE || !row->has_function)
        return "";
    if (row->place)
        return row->place;
    if (!tree_find_hottest_site(viewer->tree, g_ptr_array_index(viewer->nodes, index), &site))
        return NULL;
    return catalog_describe_line(catalog, catalog->sites[site.index].line);
}

void viewer_locate(struct viewer *viewer, const struct request *request, struct result *result)
{
    if (!viewer->listing || !request->wants_locations)
        return;
    result->first_located = viewer->cursor - MIN(viewer->cursor, request->rows_above_cursor);
    const uint32_t end = MIN(result->first_located + request->rows, viewer->listing->rows->len);
    for (uint32_t i = result->first_located; i < end; i++)
        g_ptr_array_add(result->locations, (void *)locate_row(viewer, i));
}

/* It shows all threads and all times, since that is where they are chosen. */
struct timeline *viewer_timeline(struct viewer *viewer, const struct request *request)
{
    if (!viewer->selection || !request->timeline_buckets)
        return NULL;
    if (!viewer->timeline || viewer->timeline->bucket_count != request->timeline_buckets) {
        struct scope scope = request->query.scope;
        scope_remove_filters(&scope, FILTER_TIME);
        scope_remove_filters(&scope, FILTER_TIDS);
        const struct selection *shown = viewer->selection;
        struct selection *wider =
            scope_equal(&scope, &shown->scope)
                ? NULL
                : selection_new(shown->snapshot, shown->catalog, &scope, shown->event, shown->team, NULL);
        timeline_release(viewer->timeline);
        viewer->timeline = timeline_new(wider ? wider : shown, scope_find_filter(&shown->scope, FILTER_TIME),
                                        request->timeline_buckets);
        g_clear_pointer(&wider, selection_free);
    }
    return timeline_retain(viewer->timeline);
}
