#include "session/responder.h"

#include "analysis/my_code/my_code.h"
#include "analysis/symbols/function_lookup.h"
#include "session/jump.h"
#include "session/row_details.h"

void responder_init(struct responder *responder, struct workspace *workspace, struct mailbox *mailbox)
{
    *responder = (struct responder){workspace, mailbox, .pane.views = &responder->views,
                                    .tasks = {.workspace = workspace, .mailbox = mailbox}};
    view_cache_init(&responder->views, workspace);
    line_texts_init(&responder->texts, workspace);
}

void responder_stop(struct responder *responder)
{
    task_runner_deinit(&responder->tasks);
    highlights_deinit(&responder->highlights);
    findings_release(responder->findings);
    view_cache_deinit(&responder->views);
}

void responder_deinit(struct responder *responder)
{
    annotation_cache_deinit(&responder->pane);
    line_texts_deinit(&responder->texts);
    request_deinit(&responder->request);
}

void responder_take_request(struct responder *responder)
{
    if (!mailbox_take_request(responder->mailbox, &responder->request))
        return;
    responder->is_answered = false;
    responder->search = (struct search_outcome){0};
    if (responder->request.source_maps == responder->source_maps)
        return;
    responder->source_maps = responder->request.source_maps;
    source_cache_set_maps(responder->workspace->sources, responder->source_maps);
    line_texts_forget(&responder->texts);
}

static void describe_progress(const struct responder *responder, struct result *result)
{
    struct workspace *workspace = responder->workspace;
    const struct view_cache *views = &responder->views;
    result->snapshot = views->selection ? snapshot_retain(views->selection->snapshot) : NULL;
    result->notes = notes_retain(workspace->notes);
    result->has_final_notes = workspace->has_final_diagnostics;
    result->is_loaded = workspace->is_loaded && result->snapshot == workspace->snapshot;
    result->awaits_names = workspace->symbolizer.tables_awaited ||
                           (views->selection && views->naming_version != workspace->symbols.naming_version);
    result->detail_share = view_cache_detail_share(views);
    result->awaits_rows = view_cache_awaits_rows(views);
    result->download = workspace_download(workspace);
    g_autoptr(GError) error = NULL;
    if (workspace->error)
        result->error = g_strdup(workspace->error);
    else if (workspace->is_loaded &&
             !scope_check(&responder->request.query.scope, &workspace->snapshot->summary, &error))
        result->error = g_strdup(error->message);
}

static struct lookup_outcome look_up(const struct selection *selection, const char *name)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GArray) functions = functions_named(selection, name, selection->scope.inline_frames, &error);
    return functions ? (struct lookup_outcome){true, .function = g_array_index(functions, function_id, 0)}
                     : (struct lookup_outcome){true, .failure = g_strdup(error->message)};
}

/* Findings from some of the lines would blame the wrong ones, so they wait for all. False if cancelled. */
static bool update_findings(struct responder *responder, const atomic_bool *cancel)
{
    const struct view_cache *views = &responder->views;
    const struct query query = view_cache_query(views, &responder->request);
    const bool is_wanted =
        views->selection && shape_traits(&responder->request.query.shape)->layout == LAYOUT_FINDINGS;
    if (responder->findings && (!is_wanted || !scope_equal(&responder->findings->query.scope, &query.scope)))
        g_clear_pointer(&responder->findings, findings_release);
    if (!is_wanted || view_cache_awaits_rows(views) ||
        (responder->findings && responder->findings_generation == views->generation))
        return true;
    struct findings *findings = findings_new(views->selection, &query, cancel);
    if (!findings)
        return false;
    findings_release(responder->findings);
    responder->findings = findings;
    responder->findings_generation = views->generation;
    return true;
}

static void add_findings(struct responder *responder, struct result *result)
{
    result->findings = findings_retain(responder->findings);
    for (uint32_t i = 0; result->findings && i < result->findings->count; i++) {
        const char *text = line_texts_get(&responder->texts, &result->findings->items[i].row.line->source);
        result->finding_texts[i] = text && text[0] ? text : NULL;
    }
}

static struct my_nearest_line find_nearest_line(struct responder *responder)
{
    struct view_cache *views = &responder->views;
    const uint32_t row = responder->request.position.cursor.row;
    if (!views->listing || row >= views->listing->rows->len || !responder->request.viewport.wants_locations)
        return (struct my_nearest_line){0};
    return row_details_nearest_line(views, row);
}

static struct result *make_result(struct responder *responder, bool with_details)
{
    const struct request *request = &responder->request;
    struct view_cache *views = &responder->views;
    struct result *result = g_new(struct result, 1);
    *result = (struct result){
        .serial = request->serial,
        .listing = listing_retain(views->listing),
        .details = g_array_new(FALSE, FALSE, sizeof(struct row_details)),
        .matches = responder->highlights.matches ? g_bytes_ref(responder->highlights.matches) : NULL,
        .search = responder->search};
    tree_position_assign(&result->position, &request->position);
    result->timeline = view_cache_timeline(views);
    if (with_details) {
        row_details_find(views, &responder->texts, request, result);
        result->nearest_line = find_nearest_line(responder);
    }
    add_findings(responder, result);
    result->source_problem = responder->texts.problem;
    annotation_cache_update(&responder->pane, request, result);
    describe_progress(responder, result);
    if (views->selection && views->wants_all_lines && !result->awaits_rows)
        result->my_code = my_code_describe(views->selection->my_code);
    if (request->sought_name && result->is_loaded && !result->awaits_names && !result->awaits_rows &&
        views->selection)
        result->lookup = look_up(views->selection, request->sought_name);
    return result;
}

static uint64_t hash_details(const GArray *all)
{
    uint64_t hash = all->len;
    for (guint i = 0; i < all->len; i++) {
        const struct row_details *details = &g_array_index(all, struct row_details, i);
        hash = hash_step(hash_step(hash_step(hash, (uintptr_t)details->location), (uintptr_t)details->file),
                         details->is_mine);
    }
    return hash;
}

/* While a file loads, the analysis thread wakes far more often than there is anything new to draw. */
static void post_if_new(struct responder *responder, struct result *result)
{
    const uint64_t parts[] = {
        result->serial,
        responder->views.generation,
        responder->views.walked_detail_version,
        node_path_end(&result->position.cursor.path),
        (uintptr_t)result->code,
        (uintptr_t)result->side_list,
        (uintptr_t)result->notes,
        result->is_loaded,
        result->awaits_names,
        result->awaits_rows,
        result->awaits_pane,
        result->awaits_code,
        result->error != NULL,
        result->download ? g_str_hash(result->download) : 0,
        (uint64_t)(result->detail_share * 100),
        responder->texts.version,
        (uintptr_t)result->findings,
        (uintptr_t)result->nearest_line.place,
        hash_details(result->details),
    };
    const uint64_t hash = hash_bytes(parts, sizeof parts);
    if (hash == responder->last_answer)
        result_free(result);
    else
        mailbox_put_result(responder->mailbox, result);
    responder->last_answer = hash;
}

static void answer_request(struct responder *responder)
{
    struct view_cache *views = &responder->views;
    struct request *request = &responder->request;
    const atomic_bool *cancel = &responder->mailbox->has_request;
    const uint64_t generation = views->generation;
    if (!view_cache_update(views, request, cancel))
        return;
    /* New samples can bring an expanded row frames that lack details. Its inline rows would flicker. */
    if (views->is_pending && !responder->was_pending && responder->is_answered)
        return;
    if (!jump_resolve(views, request, &responder->search, cancel) || !update_findings(responder, cancel) ||
        !highlights_update(&responder->highlights, responder->search.failure ? NULL : request->pattern,
                           views->listing, cancel))
        return;
    responder->was_pending = views->is_pending;
    /* Finding the hottest lines of a new tree takes a pass over its stacks, so its rows go first. */
    if (views->generation != generation && !responder->is_answered && request->viewport.wants_locations)
        post_if_new(responder, make_result(responder, false));
    post_if_new(responder, make_result(responder, true));
    responder->is_answered = true;
}

void responder_answer(struct responder *responder)
{
    struct workspace *workspace = responder->workspace;
    /* New samples would keep a task waiting for ever, each time with new frames to resolve. */
    workspace->is_paused = responder->request.is_paused || responder->tasks.waiting;
    workspace_update(workspace);
    task_runner_update(&responder->tasks);
    if (responder->request.serial)
        answer_request(responder);
    line_texts_dispatch(&responder->texts);
    responder->is_reading_ahead =
        responder->is_answered &&
        read_ahead_step(&responder->ahead, &responder->views.trees, &responder->views.timeline,
                        &responder->request, responder->views.tree, &responder->mailbox->has_request);
    line_resolver_dispatch(&workspace->line_resolver);
}

int64_t responder_deadline(const struct responder *responder)
{
    const bool was_paused_for_task =
        responder->workspace->is_paused && !responder->request.is_paused && !responder->tasks.waiting;
    if (atomic_load(&responder->mailbox->has_request) || was_paused_for_task || responder->is_reading_ahead)
        return 0;
    return view_cache_is_stale(&responder->views) ? responder->views.next_refresh : NO_DEADLINE;
}
