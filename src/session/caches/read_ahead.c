#include "session/caches/read_ahead.h"

#include "analysis/my_code/my_code.h"
#include "analysis/rows/search.h"
#include "analysis/rows/walk.h"

/* A frame that a key needs may be in the batch that the workers have, so batches are short. */
enum { FRAMES_PER_BATCH = 8192, MOST_LOCATED_ROWS = 200 };

/* A timeline takes 32 bytes for each sample. */
enum { MOST_TIMELINE_SAMPLES = 4 << 20 };

static const double hot_module_percent = 1;

static bool *find_hot_modules(const struct selection *selection)
{
    const struct snapshot *snapshot = selection->snapshot;
    g_autofree uint64_t *by_frame = g_new0(uint64_t, (size_t)selection->symbols->frame_count + 1);
    g_autofree uint64_t *by_module = g_new0(uint64_t, snapshot->module_count);
    for (uint32_t i = 0; i < selection->stack_count; i++)
        by_frame[selection->stacks[i].frames->index] +=
            selection->stacks[i].series == SIDE_NEW ? selection->stacks[i].weight : 0;
    for (frame_id id = {0}; id.index < snapshot->frame_count; id.index++)
        by_module[profile_frame(snapshot->profile, id)->module.index] += by_frame[id.index];
    bool *is_hot = g_new(bool, snapshot->module_count);
    for (uint32_t i = 0; i < snapshot->module_count; i++)
        is_hot[i] = percent_of((double)by_module[i], (double)selection->scale.whole[SIDE_NEW].weight) >=
                    hot_module_percent;
    return is_hot;
}

/* With debuginfod, a cold module would cost a download that no one has asked for. */
static void want_next_frames(struct read_ahead *ahead, const struct selection *selection)
{
    struct frame_symbols *symbols = selection->symbols;
    g_autofree bool *is_hot = g_getenv("DEBUGINFOD_URLS") ? find_hot_modules(selection) : NULL;
    for (; ahead->next_frame < symbols->frame_count && symbols->wanted->len < FRAMES_PER_BATCH;
         ahead->next_frame++)
        if (!is_hot || is_hot[profile_frame(symbols->profile, (frame_id){ahead->next_frame})->module.index])
            frame_symbols_want(symbols, (frame_id){ahead->next_frame});
}

/* Every view, and then this one with inline frames turned over. False after the last. */
static bool guess_query(const struct read_ahead *ahead, uint32_t index, struct query *guess)
{
    *guess = ahead->query;
    if (index < VIEW_COUNT) {
        guess->shape.view = (enum view)index;
        guess->shape.around = ahead->function;
    }
    guess->scope.inline_frames ^= index == VIEW_COUNT;
    return index <= VIEW_COUNT;
}

struct row_locator {
    struct tree *tree;
    uint32_t rows_left;
};

static bool locate_row(void *data, const struct row *row, struct node *node)
{
    struct row_locator *locator = data;
    site_id site;
    if (row->has_function && shape_traits(&locator->tree->shape)->layout == LAYOUT_ROWS)
        tree_find_hottest_site(locator->tree, node, &site);
    return --locator->rows_left > 0;
}

/* Splits the nodes that a view first shows: its hottest path, and the way to the cursor's function. The tree
 * keeps them, their hottest lines and the search. */
static void open_as_browser_would(struct tree *tree, const struct request *request)
{
    const struct view_traits *traits = shape_traits(&tree->shape);
    struct folds folds = {0};
    struct node_path found = {0};
    if (traits->roots == ROOTS_STACK_ENDS) {
        folds_set(&folds, ROOT_PATH, FOLD_OPEN_HOTTEST);
        struct search *search =
            request->position.cursor.has_function
                ? search_new(tree, &folds, NULL, 0,
                             (struct search_target){.function = request->position.cursor.function})
                : NULL;
        if (search && search_count(search))
            search_node_path(search, 0, &found);
        g_clear_pointer(&search, search_free);
        folds_reveal(&folds, &found);
    }
    struct row_locator locator = {tree, traits->layout == LAYOUT_FLAME ? UINT32_MAX : MOST_LOCATED_ROWS};
    walk_tree(tree,
              &(struct walk){&folds, request->query.threshold, request->query.percent_limit, .pinned = found,
                             .flame_columns = MAX(request->viewport.columns * 2 / 3, 1),
                             .most_neighbours = MAX(request->viewport.rows / 2, 5) - 2, .emit = locate_row,
                             .data = &locator});
    node_path_deinit(&found);
    folds_deinit(&folds);
}

static bool is_worth_making(const struct query *guess, const struct request *request,
                            const struct frame_symbols *symbols)
{
    const struct view_traits *traits = shape_traits(&guess->shape);
    return traits->layout != LAYOUT_FINDINGS &&
           (traits->roots != ROOTS_AROUND || request->position.cursor.has_function) &&
           (!query_needs_details(guess) || symbols->detailed_count == symbols->frame_count);
}

/* While the timeline is shown, its cache is in use. */
static void prepare_timeline(struct timeline_cache *timeline, const struct request *request,
                             const atomic_bool *cancel)
{
    const struct workspace *workspace = timeline->workspace;
    const struct data_version version = {workspace->snapshot, workspace->symbols.naming_version,
                                         workspace->symbols.detail_version};
    if (shape_traits(&request->query.shape)->layout != LAYOUT_TIMELINE &&
        workspace->snapshot->sample_count <= MOST_TIMELINE_SAMPLES &&
        timeline_cache_prepare(timeline, &request->query, version, cancel))
        my_code_count_votes(timeline->source->selection->my_code);
}

static void follow_request(struct read_ahead *ahead, const struct request *request,
                           const struct frame_symbols *symbols)
{
    if (scope_equal(&ahead->query.scope, &request->query.scope) &&
        shape_equal(&ahead->query.shape, &request->query.shape) &&
        ahead->function.index == request->position.cursor.function.index &&
        ahead->naming_version == symbols->naming_version)
        return;
    *ahead = (struct read_ahead){ahead->next_frame, 0, request->query, request->position.cursor.function,
                                 symbols->naming_version};
}

bool read_ahead_step(struct read_ahead *ahead, struct tree_cache *cache, struct timeline_cache *timeline,
                     const struct request *request, const struct tree *in_use, const atomic_bool *cancel)
{
    const struct workspace *workspace = cache->workspace;
    if (!in_use || !workspace->is_loaded || workspace_is_resolving(workspace) || is_cancelled(cancel))
        return false;
    if (ahead->next_frame < workspace->symbols.frame_count) {
        want_next_frames(ahead, in_use->selection);
        return true;
    }
    follow_request(ahead, request, &workspace->symbols);
    struct query guess;
    if (!guess_query(ahead, ahead->next_query, &guess))
        return false;
    const struct cached_tree *entry = is_worth_making(&guess, request, &workspace->symbols)
                                          ? tree_cache_get(cache, &guess, USE_AHEAD, cancel)
                                          : NULL;
    if (entry && shape_traits(&guess.shape)->layout == LAYOUT_TIMELINE)
        prepare_timeline(timeline, request, cancel);
    else if (entry && entry->tree != in_use)
        open_as_browser_would(entry->tree, request);
    tree_cache_trim(cache, in_use);
    ahead->next_query += !is_cancelled(cancel);
    return true;
}
