#include "ui/app.h"

#include "analysis/rows/search.h"
#include "ui/actions/folding.h"
#include "ui/actions/history.h"
#include "ui/actions/navigation.h"
#include "ui/actions/search.h"
#include "ui/actions/source_pane.h"

enum { FIRST_PANE_PERCENT = 50 };

void view_memory_deinit(struct view_memory *memory)
{
    folds_deinit(&memory->folds);
    node_path_deinit(&memory->cursor);
    node_path_deinit(&memory->zoom);
}

void view_memory_save(struct view_memory *memory, const struct request *request)
{
    view_memory_deinit(memory);
    folds_copy(&memory->folds, &request->folds);
    node_path_copy(&memory->cursor, &request->cursor);
    node_path_copy(&memory->zoom, &request->zoom);
}

void view_memory_restore(const struct view_memory *memory, struct request *request)
{
    view_memory_deinit(&(struct view_memory){request->folds, request->cursor, request->zoom});
    folds_copy(&request->folds, &memory->folds);
    node_path_copy(&request->cursor, &memory->cursor);
    node_path_copy(&request->zoom, &memory->zoom);
}

void app_init(struct app *app, const struct browser_settings *settings)
{
    *app = (struct app){
        .settings = settings,
        .request = {.query = settings->query,
                    .sought_name = settings->around,
                    .pane.options.syntax = settings->syntax},
        .values = settings->values,
        .decays = true,
        .pane = {.percent = FIRST_PANE_PERCENT,
                 .open_items = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)},
        .history = history_new(),
        .last_key_time = g_get_monotonic_time(),
    };
    folds_set(&app->memories[VIEW_TOP_DOWN].folds, ROOT_PATH, FOLD_OPEN_HOTTEST);
    folds_set(&app->memories[VIEW_BOTTOM_UP].folds, ROOT_PATH, FOLD_OPEN_HOTTEST);
    view_memory_restore(&app->memories[settings->query.shape.view], &app->request);
    if (settings->mistakes->len)
        app_say(app, "%s", (const char *)g_ptr_array_index(settings->mistakes, 0));
    app_ask_rows(app);
}

void app_deinit(struct app *app)
{
    g_clear_pointer(&app->result, result_free);
    request_deinit(&app->request);
    for (int view = 0; view < VIEW_COUNT; view++)
        view_memory_deinit(&app->memories[view]);
    search_clear(app);
    view_memory_deinit(&app->search.origin);
    prompt_close(&app->prompt);
    overlay_close(&app->overlay);
    g_hash_table_unref(app->pane.open_items);
    g_array_unref(app->history);
    g_queue_clear_full(&app->keys, g_free);
    g_free(app->overwritten);
    g_free(app->message);
}

void app_ask_details(struct app *app)
{
    app->must_ask = true;
}

void app_ask_rows(struct app *app)
{
    app->must_ask = true;
    app->has_lost_cursor = false;
    app->rows_serial = app->request.serial + 1;
}

void app_send_request(struct app *app)
{
    if (!app->must_ask)
        return;
    if (!app->result || app->result->serial == app->request.serial)
        app->asked_time = g_get_monotonic_time();
    app->must_ask = false;
    app->request.serial++;
    session_ask(app->settings->session, &app->request);
}

void app_say(struct app *app, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_free(app->message);
    app->message = message;
}

const struct listing *app_listing(const struct app *app)
{
    return app->result ? app->result->listing : NULL;
}

const struct row *app_row(const struct app *app)
{
    const struct listing *listing = app_listing(app);
    const bool has_rows = listing && listing->query.shape.view != VIEW_TIMELINE;
    return has_rows && app->rows.cursor < listing->rows->len ? listing_row(listing, app->rows.cursor) : NULL;
}

const struct row *app_function_row(struct app *app)
{
    const struct row *row = app_row(app);
    if (row && row->has_function)
        return row;
    app_say(app, row ? "this row is not one function" : "no function is selected in this view");
    return NULL;
}

const struct annotated_code *app_code(const struct app *app)
{
    return app->result && app->request.pane.is_open ? app->result->code : NULL;
}

const struct annotated_line *app_annotated_line(const struct app *app)
{
    const struct annotated_code *code = app_code(app);
    return code && app->pane.lines.cursor < code->lines->len
               ? annotated_code_line(code, app->pane.lines.cursor)
               : NULL;
}

const struct event *app_event(const struct app *app)
{
    const struct listing *listing = app_listing(app);
    return listing ? summary_event(&app->result->snapshot->summary, listing->event) : NULL;
}

/* That of the rows on the screen, which trails the request's for a moment. */
const struct view_operations *app_main_view(const struct app *app)
{
    const enum view view = (app_listing(app) ? &app_listing(app)->query : &app->request.query)->shape.view;
    return view == VIEW_FLAME ? &flame_view : view == VIEW_TIMELINE ? &timeline_view : &rows_view;
}

const struct view_operations *app_focused_view(const struct app *app)
{
    if (app->overlay.lines)
        return &overlay_view;
    return app->focus == FOCUS_SIDE_LIST ? &side_list_view
           : app->focus == FOCUS_SOURCE  ? &source_view
                                         : app_main_view(app);
}

static void remember_function(struct app *app)
{
    const struct row *row = app_row(app);
    if (!row || !row->has_function || g_str_equal(row->name, PLACEHOLDER_NAME))
        return;
    app->has_function = true;
    app->function = app_listing(app)->query.scope.inline_frames ? row->function : row->compiled_function;
}

void app_select_row(struct app *app, uint32_t index)
{
    const struct listing *listing = app_listing(app);
    if (!listing || index >= listing->rows->len)
        return;
    app->rows.cursor = index;
    if (node_path_end(&app->request.cursor) != listing_row(listing, index)->path)
        app->request.pane.landing_file = NULL;
    node_path_of_row(listing_row(listing, 0), index, &app->request.cursor);
    app->has_lost_cursor = false;
    remember_function(app);
    app_ask_details(app);
}

void app_seek_function(struct app *app, function_id function)
{
    g_free(app->request.seek.pattern);
    app->request.seek = (struct seek){.serial = app->request.seek.serial + 1, .function = function};
    app_ask_rows(app);
    app->has_lost_cursor = true;
}

void app_show_view(struct app *app, enum view view)
{
    struct shape *shape = &app->request.query.shape;
    view_memory_save(&app->memories[shape->view], &app->request);
    view_memory_restore(&app->memories[view], &app->request);
    shape->view = view;
    app->focus = FOCUS_VIEW;
    app->pane.fills_screen = false;
    app->timeline.is_picker = false;
    app->rows.top = app->rows.cursor = 0;
    app_ask_rows(app);
}

static void take_seek(struct app *app, const struct seek_outcome *seek)
{
    app->taken_seek = seek->serial;
    if (app->request.seek.pattern)
        search_take_outcome(app, seek);
    if (!seek->count)
        return;
    folds_reveal(&app->request.folds, &seek->node_path);
    node_path_deinit(&app->request.cursor);
    node_path_copy(&app->request.cursor, &seek->node_path);
    if (app->request.zoom.length &&
        !node_path_has(&seek->node_path, app->request.zoom.length - 1, node_path_end(&app->request.zoom)))
        node_path_deinit(&app->request.zoom);
    app_ask_rows(app);
    app->has_lost_cursor = true;
}

/* The cursor keeps its line on the screen. If its path is gone, as when frames are hidden or names arrive,
 * it follows its function. */
static void find_cursor(struct app *app, const struct listing *listing)
{
    const struct node_path *node_path = &app->request.cursor;
    const uint32_t found = listing_find(listing, node_path, app->result->cursor);
    const uint32_t line = app->rows.cursor - MIN(app->rows.top, app->rows.cursor);
    const bool is_exact = found != NO_INDEX && listing_row(listing, found)->path == node_path_end(node_path);
    const bool may_return = app->result->awaits_rows && app->request.folds.has_expansions;
    if (node_path->length && !is_exact && !may_return && app->has_function && !app->has_lost_cursor &&
        listing->query.shape.view != VIEW_TIMELINE) {
        app_seek_function(app, app->function);
        return;
    }
    const uint32_t fallback = node_path->length ? MIN(app->rows.cursor, MAX(listing->rows->len, 1) - 1) : 0;
    app->rows.cursor = found == NO_INDEX ? fallback : found;
    if (app->rows.cursor >= app->rows.top + app->rows.height && line == 0)
        scroller_centre(&app->rows, app->rows.cursor);
    else if (app->rows.top || app->rows.cursor >= app->rows.height)
        app->rows.top = app->rows.cursor - MIN(line, app->rows.cursor);
    if (node_path->length && !is_exact && listing->rows->len && !app->result->awaits_rows)
        app_select_row(app, app->rows.cursor);
    app->has_lost_cursor &= !is_exact;
    remember_function(app);
}

void app_take_result(struct app *app, struct result *result)
{
    const bool has_new_rows = result->listing != app_listing(app);
    const bool has_just_loaded = result->is_loaded && !(app->result && app->result->is_loaded);
    g_clear_pointer(&app->result, result_free);
    app->result = result;
    if (has_just_loaded && app->settings->comparison_option && result->listing &&
        !result->listing->scale.compares)
        app_say(app, "--%s has no effect without a comparison; give --base",
                app->settings->comparison_option);
    if (result->task_serial != app->taken_task)
        app_say(app, "%s", result->task_message);
    app->taken_task = result->task_serial;
    if (result->seek.serial == app->request.seek.serial && result->seek.serial != app->taken_seek)
        take_seek(app, &result->seek);
    if (result->listing && result->serial >= app->rows_serial) {
        find_cursor(app, result->listing);
        folding_finish(app);
        navigation_start_around(app);
    }
    if (has_new_rows && result->listing && result->listing->hit_limit)
        app_say(app, "too many rows to open them all; raise the threshold or narrow the profile");
    source_pane_follow(app);
}
