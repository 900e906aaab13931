#include "ui/actions/source_pane.h"

#include "base/hash.h"
#include "ui/keys.h"

#include <stdlib.h>

enum { RESIZE_STEP_PERCENT = 10, SMALLEST_PERCENT = 20, LARGEST_PERCENT = 80 };

void source_pane_follow(struct app *app)
{
    const struct annotated_code *code = app_code(app);
    if (!code)
        return;
    const struct pane_request *asked = &app->request.pane;
    const bool is_current = app->result->serial >= app->rows_serial && !app->result->awaits_code;
    const uint64_t parts[] = {code->subject,
                              code->annotation->function.id.index,
                              code->options.shows_instructions,
                              code->options.shows_whole_file,
                              code->lines->len,
                              is_current && asked->landing_file ? asked->landing_line : 0};
    const uint64_t shown = hash_bytes(parts, sizeof parts);
    if (shown != app->pane.shown && !app->pane.keeps_cursor) {
        app->pane.left = 0;
        source_pane_go_to(app, code->landing);
    }
    app->pane.shown = shown;
    app->pane.keeps_cursor &= !is_current;
}

void source_pane_select(struct app *app, uint32_t line)
{
    if (app->request.pane.line != line && app->request.pane.side_list)
        app_ask_details(app);
    app->request.pane.line = app->pane.lines.cursor = line;
}

void source_pane_go_to(struct app *app, uint32_t line)
{
    scroller_centre(&app->pane.lines, line);
    source_pane_select(app, line);
}

static bool is_cooler(const struct annotated_code *code, uint32_t left, uint32_t right)
{
    const uint64_t left_weight = annotated_code_line(code, left)->cost.total[SIDE_NEW].weight;
    const uint64_t right_weight = annotated_code_line(code, right)->cost.total[SIDE_NEW].weight;
    return left_weight != right_weight ? left_weight < right_weight : left > right;
}

void source_pane_next_hot_line(struct app *app, int step)
{
    const struct annotated_code *code = app_code(app);
    if (!code || !code->heaviest) {
        app_say(app, code ? "no line here has samples" : "the source pane is closed");
        return;
    }
    const uint32_t current = MIN(app->pane.lines.cursor, code->lines->len - 1);
    uint32_t next = NO_INDEX;
    uint32_t wrapped = NO_INDEX;
    for (uint32_t i = 0; i < code->lines->len; i++) {
        if (!annotated_code_line(code, i)->cost.total[SIDE_NEW].samples)
            continue;
        if (wrapped == NO_INDEX || is_cooler(code, wrapped, i) == (step > 0))
            wrapped = i;
        if (i != current && is_cooler(code, i, current) == (step > 0) &&
            (next == NO_INDEX || is_cooler(code, next, i) == (step > 0)))
            next = i;
    }
    source_pane_go_to(app, next == NO_INDEX ? wrapped : next);
}

void source_pane_show_side_list(struct app *app, enum side_list_kind kind)
{
    app->request.pane.side_list = kind;
    app->request.pane.line = app->pane.lines.cursor;
    app->pane.items = (struct scroller){0};
    if (kind == SIDE_LIST_CALLS || kind == SIDE_LIST_INSTANCES)
        app->focus = FOCUS_SIDE_LIST;
    else if (app->focus == FOCUS_SIDE_LIST)
        app->focus = FOCUS_SOURCE;
    app_ask_details(app);
}

void source_pane_close(struct app *app)
{
    source_pane_show_side_list(app, SIDE_LIST_NONE);
    app->request.pane.is_open = false;
    app->pane.fills_screen = false;
    app->pane.shown = 0;
    app->focus = FOCUS_VIEW;
}

static bool open_pane(struct app *app)
{
    if (app->request.query.shape.view == VIEW_TIMELINE || !app->request.pane.is_open)
        if (!app_function_row(app))
            return false;
    /* While a file loads, the hottest row changes; the pane should not. */
    app_select_row(app, app->rows.cursor);
    app->request.pane.is_open = true;
    app_ask_details(app);
    return true;
}

void source_pane_toggle(struct app *app)
{
    struct pane_request *pane = &app->request.pane;
    if (pane->is_open && !pane->options.shows_instructions)
        source_pane_close(app);
    else if (open_pane(app))
        pane->options.shows_instructions = false;
}

/* The other form of the page opens on the line that the user had gone to. */
static void keep_line(struct app *app)
{
    const struct annotated_line *line = app_annotated_line(app);
    if (line && line->file) {
        app->request.pane.landing_file = line->file;
        app->request.pane.landing_line = line->number;
    }
}

void source_pane_toggle_instructions(struct app *app)
{
    struct pane_request *pane = &app->request.pane;
    const bool turns_on = !pane->is_open || !pane->options.shows_instructions;
    if (!open_pane(app))
        return;
    keep_line(app);
    pane->options.shows_instructions = turns_on;
}

static void toggle_side_list(struct app *app, enum side_list_kind kind)
{
    if (open_pane(app))
        source_pane_show_side_list(app, app->request.pane.side_list == kind ? SIDE_LIST_NONE : kind);
}

void source_pane_toggle_variables(struct app *app)
{
    toggle_side_list(app, SIDE_LIST_VARIABLES);
}

void source_pane_toggle_instances(struct app *app)
{
    toggle_side_list(app, SIDE_LIST_INSTANCES);
}

void source_pane_toggle_syntax(struct app *app)
{
    struct annotation_options *options = &app->request.pane.options;
    if (!open_pane(app))
        return;
    options->syntax = options->syntax == SYNTAX_ATT ? SYNTAX_INTEL : SYNTAX_ATT;
    options->shows_instructions = true;
    app_say(app, "%s syntax", options->syntax == SYNTAX_ATT ? "AT&T" : "Intel");
}

void source_pane_toggle_scope(struct app *app)
{
    if (open_pane(app))
        app->request.pane.covers_whole_profile ^= true;
}

void source_pane_toggle_whole_file(struct app *app)
{
    if (!open_pane(app))
        return;
    keep_line(app);
    app->request.pane.options.shows_whole_file ^= true;
    app->request.pane.options.shows_instructions = false;
}

void source_pane_toggle_full_screen(struct app *app)
{
    if (!open_pane(app))
        return;
    app->pane.fills_screen ^= true;
    app->focus = MAX(app->focus, FOCUS_SOURCE);
}

void source_pane_resize(struct app *app, int step)
{
    if (!open_pane(app))
        return;
    app->pane.fills_screen = false;
    app->pane.percent =
        CLAMP(app->pane.percent + step * RESIZE_STEP_PERCENT, SMALLEST_PERCENT, LARGEST_PERCENT);
}

void source_pane_next_focus(struct app *app)
{
    if (!open_pane(app))
        return;
    const enum focus last = app->request.pane.side_list ? FOCUS_SIDE_LIST : FOCUS_SOURCE;
    app->focus = app->focus == last ? FOCUS_VIEW : app->focus + 1;
    app->pane.fills_screen &= app->focus != FOCUS_VIEW;
}

static bool run_editor(struct app *app, const struct annotated_line *line, GError **error)
{
    const char *editor = g_getenv("EDITOR");
    g_auto(GStrv) words = NULL;
    if (!g_shell_parse_argv(editor && editor[0] ? editor : "vi", NULL, &words, error))
        return false;
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_autofree char *number = g_strdup_printf("+%u", line->number);
    /* Absolute, so that no name can pass for an option. */
    g_autofree char *path = realpath(line->local_path, NULL);
    if (!path)
        return error_set(error, "%s is gone", line->local_path);
    g_strv_builder_addv(command, (const char **)words);
    g_strv_builder_add_many(command, number, path, NULL);
    g_auto(GStrv) arguments = g_strv_builder_end(command);
    return terminal_run(&app->terminal, arguments, error);
}

void source_pane_edit(struct app *app)
{
    if (!app->request.pane.is_open) {
        if (open_pane(app))
            keys_repeat_action(app, "edit");
        return;
    }
    const struct annotated_line *line = app_annotated_line(app);
    g_autoptr(GError) error = NULL;
    if (!line || !line->local_path)
        app_say(app, "there is no source file here to edit");
    else if (!run_editor(app, line, &error))
        app_say(app, "cannot run the editor: %s", error->message);
}
