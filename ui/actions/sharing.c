#include "ui/actions/sharing.h"

#include "base/text.h"

static void copy(struct app *app, const char *text)
{
    g_autofree char *printable = text_printable(text);
    terminal_copy_to_clipboard(printable);
    app_say(app, "sent to the terminal's clipboard: %s", printable);
}

void sharing_copy_name(struct app *app)
{
    if (app_function_row(app))
        copy(app, app_row(app)->function_name);
}

void sharing_copy_path(struct app *app)
{
    const struct annotated_line *line = app->focus == FOCUS_VIEW ? NULL : app_annotated_line(app);
    g_autoptr(GString) path = g_string_new(NULL);
    if (line && line->file)
        g_string_printf(path, "%s:%u", line->local_path ? line->local_path : line->file, line->number);
    else if (!app_function_row(app))
        return;
    for (uint32_t index = path->len ? NO_INDEX : app->rows.cursor; index != NO_INDEX;
         index = listing_row(app_listing(app), index)->parent) {
        const struct row *row = listing_row(app_listing(app), index);
        if (row->kind == ROW_LINE || row->kind == ROW_CHAIN)
            continue;
        const bool goes_last = row->direction == TOWARD_CALLERS;
        g_string_insert(path, goes_last ? -1 : 0, path->len ? ";" : "");
        g_string_insert(path, goes_last ? -1 : 0, row->name);
    }
    copy(app, path->str);
}

static char *expand_home(const char *path)
{
    return g_str_has_prefix(path, "~/") ? g_build_filename(g_get_home_dir(), path + 1, NULL) : g_strdup(path);
}

static bool export_to(struct app *app, const char *text, GError **error)
{
    if (!text[0])
        return true;
    g_autofree char *path = expand_home(text);
    if (!app->settings->exporter.check_name(path, error))
        return false;
    struct task *task = &app->request.task;
    /* The first Enter on a name that is taken only warns. */
    const bool is_confirmed = g_strcmp0(app->overwritten, path) == 0;
    g_free(app->overwritten);
    app->overwritten = g_file_test(path, G_FILE_TEST_EXISTS) && !is_confirmed ? g_strdup(path) : NULL;
    if (app->overwritten)
        return error_set(error, "it exists; Enter again replaces it");
    g_free(task->argument);
    *task =
        (struct task){task->serial + 1, app->settings->exporter.write, app->request.query, g_strdup(path)};
    app_say(app, "writing %s", path);
    app_ask_rows(app);
    return true;
}

void sharing_ask_export(struct app *app)
{
    static const struct prompt_kind kind = {
        "export to: ", "a name that ends in .svg, .folded, .pb.gz (pprof) or .json (speedscope)",
        .accept = export_to};
    prompt_open(&app->prompt, &kind);
}

bool sharing_is_exporting(const struct app *app)
{
    return app->request.task.serial != app->taken_task;
}
