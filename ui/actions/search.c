#include "ui/actions/search.h"

#include "ui/actions/history.h"
#include "ui/actions/source_pane.h"
#include "ui/views/timeline_view.h"

static void clear_rows_search(struct app *app)
{
    g_clear_pointer(&app->search.text, g_free);
    g_clear_pointer(&app->search.pattern, g_regex_unref);
    app->search.count = 0;
}

void search_clear(struct app *app)
{
    clear_rows_search(app);
    g_clear_pointer(&app->pane.pattern, g_regex_unref);
}

static void seek(struct app *app, int64_t rank)
{
    g_free(app->request.seek.pattern);
    app->request.seek = (struct seek){app->request.seek.serial + 1, g_strdup(app->search.text), .rank = rank};
    app->request.pane.landing_file = NULL;
    app_ask_rows(app);
}

/* Each letter starts again from where the user was, so that what the last one opened closes. */
static void return_to_origin(struct app *app)
{
    clear_rows_search(app);
    view_memory_restore(&app->search.origin, &app->request);
    app->taken_seek = app->request.seek.serial;
    app_ask_rows(app);
}

static bool try_pattern(struct app *app, const char *text, GError **error)
{
    return_to_origin(app);
    if (!text[0])
        return true;
    g_autoptr(GError) cause = NULL;
    app->search.pattern = seek_compile(text, &cause);
    if (!app->search.pattern)
        return error_set(error, "%s; start with \\Q for plain text", cause->message);
    app->search.text = g_strdup(text);
    seek(app, 0);
    return true;
}

static bool accept_pattern(struct app *app, const char *text, GError **error)
{
    if (text[0] && !app->search.pattern)
        return try_pattern(app, text, error);
    if (!text[0])
        return true;
    history_after_search(app, app->search.count ? &app->search.origin : NULL);
    if (app->search.count)
        return true;
    if (app->request.query.shape.view == VIEW_AROUND)
        app_say(app, "nothing among these callers and callees matches %s", text);
    else
        app_say(app, "no function matches %s%s", text,
                app->request.query.scope.inline_frames ? ""
                                                       : "; inlined ones count once inline frames are on");
    return true;
}

static bool matches_line(const struct app *app, const struct annotated_line *line)
{
    return line->source.text && pattern_matches(app->pane.pattern, line->source.text);
}

/* The source pane and the timeline are lists on the screen, and are searched here. */
static bool searches_here(const struct app *app)
{
    return app->focus != FOCUS_VIEW || app->request.query.shape.view == VIEW_TIMELINE;
}

static bool find_here(struct app *app, int first, int step)
{
    if (app->focus == FOCUS_VIEW)
        return timeline_find_thread(app, app->pane.pattern, first, step);
    const struct annotated_code *code = app_code(app);
    const int64_t count = code ? code->lines->len : 0;
    for (int64_t i = 0; i < count; i++) {
        const uint32_t index = (uint32_t)((app->pane.lines.cursor + first + i * step + 2 * count) % count);
        if (matches_line(app, annotated_code_line(code, index))) {
            source_pane_go_to(app, index);
            return true;
        }
    }
    return false;
}

static bool try_pattern_here(struct app *app, const char *text, GError **error)
{
    g_clear_pointer(&app->pane.pattern, g_regex_unref);
    if (!text[0])
        return true;
    app->pane.pattern = seek_compile(text, error);
    return app->pane.pattern && (find_here(app, 0, 1) || error_set(error, "nothing here matches"));
}

static bool accept_pattern_here(struct app *app, const char *text, GError **error)
{
    g_autoptr(GError) cause = NULL;
    const bool is_found = try_pattern_here(app, text, &cause);
    if (!app->pane.pattern)
        return is_found || error_set(error, "%s", cause->message);
    history_after_search(app, NULL);
    if (!is_found)
        app_say(app, "%s", cause->message);
    return true;
}

static void cancel_search_here(struct app *app)
{
    g_clear_pointer(&app->pane.pattern, g_regex_unref);
}

void search_begin(struct app *app)
{
    static const struct prompt_kind in_rows = {"/", "a regular expression; lower case ignores case",
                                               try_pattern, accept_pattern, return_to_origin};
    static const struct prompt_kind here = {"/", "a regular expression to find in this list",
                                            try_pattern_here, accept_pattern_here, cancel_search_here};
    if (searches_here(app)) {
        prompt_open(&app->prompt, &here);
        return;
    }

    clear_rows_search(app);
    view_memory_save(&app->search.origin, &app->request);
    prompt_open(&app->prompt, &in_rows);
}

static bool is_outdated(const struct app *app)
{
    const struct query *counted = &app->search.counted_in;
    return !scope_equal(&counted->scope, &app->request.query.scope) ||
           !shape_equal(&counted->shape, &app->request.query.shape);
}

void search_continue(struct app *app, int step)
{
    if (searches_here(app) && app->pane.pattern) {
        if (!find_here(app, step, step))
            app_say(app, "nothing here matches");
    } else if (app->focus != FOCUS_VIEW) {
        source_pane_next_hot_line(app, step);
    } else if (app->search.text && !searches_here(app)) {
        seek(app, is_outdated(app) ? 0 : (int64_t)app->search.rank + step);
    } else {
        app_say(app, "nothing has been searched for");
    }
}

void search_take_outcome(struct app *app, const struct seek_outcome *outcome)
{
    app->search.count = outcome->count;
    app->search.counted_in = app->request.query;
    app->search.rank = outcome->rank;
    app->search.percent = outcome->percent;
}

bool search_matches(const struct app *app, const struct row *row)
{
    return app->search.pattern && row->kind != ROW_MORE && row->kind != ROW_LINE &&
           pattern_matches(app->search.pattern, row->name);
}

char *search_describe(const struct app *app)
{
    const struct search_state *search = &app->search;
    if (!search->text)
        return NULL;
    if (is_outdated(app) && !app->prompt.kind)
        return g_strdup_printf("/%s", search->text);
    if (!search->count)
        return g_strdup(app->taken_seek == app->request.seek.serial ? "no match" : "searching");
    return g_strdup_printf("match %u of %s, %s of all", search->rank + 1, format_count(search->count).text,
                           format_percent(search->percent).text);
}
