#include "ui/actions/source/source_pane.h"

#include "ui/actions/list_search.h"

#include <stdlib.h>

enum { RESIZE_STEP_PERCENT = 10, SMALLEST_PERCENT = 20, LARGEST_PERCENT = 80 };

void source_pane_go_to(struct model *model, uint32_t line)
{
    scroller_centre(&model->pane.lines, line);
}

static bool find_line(void *state G_GNUC_UNUSED, struct model *model, int first, int step)
{
    const struct annotated_code *code = model_code(model);
    const int64_t count = code ? code->lines->len : 0;
    for (int64_t i = 0; i < count; i++) {
        const uint32_t index = (uint32_t)((model->pane.lines.cursor + first + i * step + 2 * count) % count);
        const char *text = annotated_code_line(code, index)->source.text;
        if (text && pattern_matches(model->list_search.pattern, text)) {
            source_pane_go_to(model, index);
            return true;
        }
    }
    return false;
}

static bool is_cooler(const struct annotated_code *code, uint32_t left, uint32_t right)
{
    const uint64_t left_weight = annotated_code_line(code, left)->cost.total[SIDE_NEW].weight;
    const uint64_t right_weight = annotated_code_line(code, right)->cost.total[SIDE_NEW].weight;
    return left_weight != right_weight ? left_weight < right_weight : left > right;
}

void source_pane_next_hot_line(struct model *model, int step)
{
    const struct annotated_code *code = model_code(model);
    if (!code || !code->heaviest) {
        model_say(model, code ? "no line here has samples" : "the source pane is closed");
        return;
    }
    const uint32_t current = MIN(model->pane.lines.cursor, code->lines->len - 1);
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
    source_pane_go_to(model, next == NO_INDEX ? wrapped : next);
}

bool source_pane_search(void *state, struct model *model)
{
    list_search_begin(model, find_line, state);
    return true;
}

bool source_pane_next_match(void *state, struct model *model)
{
    if (!list_search_continue(model, find_line, state, 1))
        source_pane_next_hot_line(model, 1);
    return true;
}

bool source_pane_previous_match(void *state, struct model *model)
{
    if (!list_search_continue(model, find_line, state, -1))
        source_pane_next_hot_line(model, -1);
    return true;
}

void source_pane_show_side_list(struct model *model, enum side_list_kind kind)
{
    model->request.pane.side_list = kind;
    if (kind == SIDE_LIST_CALLS || kind == SIDE_LIST_INSTANCES)
        model->focus = FOCUS_SIDE_LIST;
    else if (model->focus == FOCUS_SIDE_LIST)
        model->focus = FOCUS_SOURCE;
}

void source_pane_close(struct model *model)
{
    source_pane_show_side_list(model, SIDE_LIST_NONE);
    model->request.pane.is_open = false;
    model->pane.fills_screen = false;
    model->focus = FOCUS_VIEW;
}

bool source_pane_open(struct model *model)
{
    if (!model->request.pane.is_open && !model_function_row(model))
        return false;
    /* While a file loads, the hottest row changes; the pane should not. */
    model_pin_cursor(model);
    model->request.pane.is_open = true;
    return true;
}

void source_pane_toggle(struct model *model)
{
    struct pane_request *pane = &model->request.pane;
    if (pane->is_open && !pane->options.shows_instructions)
        source_pane_close(model);
    else if (source_pane_open(model))
        pane->options.shows_instructions = false;
}

/* Between source and instructions, the cursor stays on the same source line. */
static void keep_line(struct model *model)
{
    const struct annotated_line *line = model_code_line(model);
    if (line && line->file) {
        model->request.pane.landing_file = line->file;
        model->request.pane.landing_line = line->number;
    }
}

void source_pane_toggle_instructions(struct model *model)
{
    struct pane_request *pane = &model->request.pane;
    const bool turns_on = !pane->is_open || !pane->options.shows_instructions;
    if (!source_pane_open(model))
        return;
    keep_line(model);
    pane->options.shows_instructions = turns_on;
}

static void toggle_side_list(struct model *model, enum side_list_kind kind)
{
    if (source_pane_open(model))
        source_pane_show_side_list(model, model->request.pane.side_list == kind ? SIDE_LIST_NONE : kind);
}

void source_pane_toggle_variables(struct model *model)
{
    toggle_side_list(model, SIDE_LIST_VARIABLES);
}

void source_pane_toggle_instances(struct model *model)
{
    toggle_side_list(model, SIDE_LIST_INSTANCES);
}

void source_pane_toggle_syntax(struct model *model)
{
    struct annotation_options *options = &model->request.pane.options;
    if (!source_pane_open(model))
        return;
    options->syntax = options->syntax == SYNTAX_ATT ? SYNTAX_INTEL : SYNTAX_ATT;
    options->shows_instructions = true;
    model_say(model, "%s syntax", options->syntax == SYNTAX_ATT ? "AT&T" : "Intel");
}

void source_pane_toggle_scope(struct model *model)
{
    if (source_pane_open(model))
        model->request.pane.covers_whole_profile ^= true;
}

void source_pane_toggle_shares(struct model *model)
{
    if (source_pane_open(model))
        model->pane.shows_shares_of_whole ^= true;
}

void source_pane_toggle_whole_file(struct model *model)
{
    if (!source_pane_open(model))
        return;
    keep_line(model);
    model->request.pane.options.shows_whole_file ^= true;
    model->request.pane.options.shows_instructions = false;
}

void source_pane_toggle_full_screen(struct model *model)
{
    if (!source_pane_open(model))
        return;
    model->pane.fills_screen ^= true;
    model->focus = MAX(model->focus, FOCUS_SOURCE);
}

void source_pane_resize(struct model *model, int step)
{
    if (!source_pane_open(model))
        return;
    model->pane.fills_screen = false;
    model->pane.percent =
        CLAMP(model->pane.percent + step * RESIZE_STEP_PERCENT, SMALLEST_PERCENT, LARGEST_PERCENT);
}

void source_pane_next_focus(struct model *model)
{
    if (!source_pane_open(model))
        return;
    const enum focus last = model->request.pane.side_list ? FOCUS_SIDE_LIST : FOCUS_SOURCE;
    model->focus = model->focus == last ? FOCUS_VIEW : model->focus + 1;
    model->pane.fills_screen &= model->focus != FOCUS_VIEW;
}

static bool run_editor(struct terminal *terminal, const struct annotated_line *line, GError **error)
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
    return terminal_run(terminal, arguments, error);
}

void source_pane_edit(struct model *model, struct terminal *terminal)
{
    const struct annotated_line *line = model_code_line(model);
    g_autoptr(GError) error = NULL;
    if (line && !line->local_path && line->kind == LINE_SOURCE && line->source.text)
        model_say(model, "this text is from the saved profile, so there is no file here to edit");
    else if (!line || !line->local_path)
        model_say(model, "there is no source file here to edit");
    else if (!run_editor(terminal, line, &error))
        model_say(model, "cannot run the editor: %s", error->message);
}
