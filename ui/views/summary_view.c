/* The summary, as `callgrove summary` prints it. The cursor is on a finding, and Enter goes to its line. */
#include "analysis/summary/findings_text.h"
#include "ui/actions/source/source_folder.h"
#include "ui/model/history.h"

enum { WIDEST_TEXT = 120 };

struct summary_state {
    GArray *lines; /* struct summary_line; NULL until there are findings */
    uint32_t finding;
    struct scroller scroller;
    bool has_scrolled; /* by itself, away from the selected finding */
};

static const struct findings *shown_findings(const struct model *model)
{
    return model->result ? model->result->findings : NULL;
}

static const struct summary_line *line_at(const struct summary_state *state, uint32_t index)
{
    return &g_array_index(state->lines, struct summary_line, index);
}

static void deinit(void *data)
{
    g_clear_pointer(&((struct summary_state *)data)->lines, g_array_unref);
}

static GArray *write_lines(const struct model *model, int width)
{
    const struct result *result = model->result;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_autofree char *problem =
        result->source_problem ? source_folder_explain(model, result->source_problem) : NULL;
    if (problem)
        g_strv_builder_add(builder, problem);
    for (guint i = 0; result->notes && i < result->notes->items->len; i++)
        g_strv_builder_add(builder, notes_at(result->notes, i)->message);
    g_auto(GStrv) notes = g_strv_builder_end(builder);
    struct summary_layout layout = {CLAMP(width - 2, 20, WIDEST_TEXT), .unicode = model->canvas.unicode,
                                    .notes = (const char *const *)notes,
                                    .waiting_note = notes_find(result->notes, "mostly-waiting")};
    memcpy(layout.source_lines, result->finding_texts, sizeof layout.source_lines);
    return findings_to_text(result->findings, &layout);
}

static void fit(void *data, struct model *model, struct rect area)
{
    struct summary_state *state = data;
    struct scroller *scroller = &state->scroller;
    deinit(state);
    if (!shown_findings(model))
        return;
    state->lines = write_lines(model, area.width);
    state->finding = MIN(state->finding, MAX(shown_findings(model)->count, 1) - 1);
    for (uint32_t i = 0; !state->has_scrolled && i < state->lines->len; i++)
        if (line_at(state, i)->kind == SUMMARY_FINDING && line_at(state, i)->finding == state->finding)
            scroller->cursor = i;
    const uint32_t top = scroller->top;
    scroller_fit(scroller, area.height, state->lines->len);
    if (state->has_scrolled)
        scroller->top = MIN(top, state->lines->len - MIN(state->lines->len, scroller->height));
}

static void draw(const void *data, const struct model *model, struct rect area)
{
    static const enum style styles[] = {
        [SUMMARY_PLAIN] = STYLE_PLAIN,  [SUMMARY_HEADING] = STYLE_STRONG, [SUMMARY_FINDING] = STYLE_MINE,
        [SUMMARY_SOURCE] = STYLE_PLAIN, [SUMMARY_DETAIL] = STYLE_FAINT,   [SUMMARY_NOTE] = STYLE_WARM};
    const struct summary_state *state = data;
    if (!state->lines) {
        struct pen pen = pen_at(&model->canvas, area, area.height > 2);
        pen_put(&pen, STYLE_PLAIN, "  The summary needs the lines of all frames, which are being read.");
        return;
    }
    for (uint32_t i = state->scroller.top;
         i < MIN(state->lines->len, state->scroller.top + (uint32_t)area.height); i++) {
        const struct summary_line *line = line_at(state, i);
        struct pen pen = pen_at(&model->canvas, area, (int)(i - state->scroller.top));
        if (line->kind == SUMMARY_FINDING && line->finding == state->finding)
            pen_force(&pen, STYLE_SELECTED);
        pen_printf(&pen, styles[line->kind], " %s", line->text);
        pen_fill_to(&pen, STYLE_PLAIN, " ", pen.end);
    }
}

/* Past the first or the last finding, the keys scroll on to the rest of the text. */
static void move_cursor(void *data, struct model *model, enum motion motion)
{
    struct summary_state *state = data;
    if (!state->lines || motion == MOVE_LEFT || motion == MOVE_RIGHT)
        return;
    const uint32_t next = state->finding + (motion == MOVE_DOWN ? 1 : UINT32_MAX);
    state->has_scrolled = motion > MOVE_DOWN || next >= shown_findings(model)->count;
    struct scroller top = {state->scroller.top, .height = state->scroller.height};
    scroller_move(&top, motion, state->lines->len);
    if (state->has_scrolled)
        state->scroller.top = top.cursor;
    else
        state->finding = next;
    if (motion == MOVE_FIRST)
        state->finding = 0;
}

static bool go_to_finding(void *data, struct model *model)
{
    const struct summary_state *state = data;
    const struct findings *findings = shown_findings(model);
    if (!findings || state->finding >= findings->count) {
        model_say(model, "there is no finding to go to");
        return true;
    }
    const struct row *row = &findings->items[state->finding].row;
    history_before_question(model);
    model_show_view(model, VIEW_LINES);
    if (findings->query.scope.event_index != model->request.query.scope.event_index)
        query_choose_event(&model->request.query, findings->query.scope.event_index);
    struct row_cursor *cursor = model_cursor(model);
    row_cursor_to_top(cursor);
    row_cursor_descend(cursor, row->path);
    cursor->has_function = row->has_function;
    cursor->function = row->function;
    model->request.pane.is_open = true;
    model->request.pane.landing_file = NULL;
    return true;
}

static void click(void *data, struct model *model, struct rect area G_GNUC_UNUSED, int x G_GNUC_UNUSED, int y)
{
    struct summary_state *state = data;
    const uint32_t index = state->scroller.top + (uint32_t)y;
    const uint32_t finding =
        state->lines && index < state->lines->len ? line_at(state, index)->finding : NO_INDEX;
    if (finding == state->finding)
        go_to_finding(state, model);
    else if (finding != NO_INDEX)
        state->finding = finding;
}

static bool refuse_search(void *state G_GNUC_UNUSED, struct model *model)
{
    model_say(model, "the summary cannot be searched; the lines view has all of your lines");
    return true;
}

static const struct view_operations operations = {
    sizeof(struct summary_state), deinit, .fit = fit, .draw = draw, .move = move_cursor, .click = click};

const struct view_class summary_view = {
    .operations = &operations,
    .actions =
        (const struct view_action[]){
            {"open", go_to_finding}, {"source", go_to_finding}, {"search", refuse_search}, {0}},
    .hints = "open:go-to-the-line lines-view:all-lines my-code-rule:whose-code undo:back",
    .view = VIEW_SUMMARY,
    .title = "Summary",
    .noun = "summary",
};
