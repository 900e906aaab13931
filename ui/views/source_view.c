/* The source pane: the lines or the instructions of the selected function, with their costs. */
#include "analysis/names/short_name.h"
#include "analysis/names/short_path.h"
#include "base/text.h"
#include "ui/actions/source/source_folder.h"
#include "ui/actions/source/source_pane.h"
#include "ui/model/history.h"
#include "ui/views/code_line.h"

enum { SCROLL_COLUMNS = 8 };

struct source_state {
    int left;       /* columns that have scrolled past */
    uint64_t shown; /* a hash of the code that the cursor is in; 0 while the pane is closed */
};

struct parts {
    struct rect title;
    struct rect message;
    struct rect lines;
};

/* NULL for none. The caller frees it. */
static char *message_of(const struct model *model)
{
    const struct annotated_code *code = model_code(model);
    return code && code->message ? source_folder_explain(model, code->message) : NULL;
}

static struct parts divide(const struct model *model, struct rect area)
{
    g_autofree char *message = message_of(model);
    struct parts parts = {.title = rect_take_top(&area, 1)};
    if (message)
        parts.message = rect_take_top(&area, MIN(wrapped_height(message, area.width), area.height / 3 + 1));
    parts.lines = area;
    return parts;
}

/* In code that differs from the last, the cursor goes to where that code says to look first. */
static void follow(void *data, struct model *model, struct arrival arrival)
{
    struct source_state *state = data;
    const struct annotated_code *code = model_code(model);
    if (!code)
        return;
    const struct pane_request *asked = &model->request.pane;
    const bool is_current = arrival.has_current_rows && !model->result->awaits_code;
    const uint64_t parts[] = {code->subject, code->annotation->function.id.index,
                              code->options.shows_instructions, code->options.shows_whole_file,
                              code->lines->len,
                              /* Two boxes of one function can be on different lines. */
                              model_traits(model)->layout == LAYOUT_TIMELINE ? code->landing : 0,
                              is_current && asked->landing_file ? asked->landing_line : 0};
    const uint64_t shown = hash_bytes(parts, sizeof parts);
    if (shown != state->shown && !model->pane.keeps_line) {
        state->left = 0;
        source_pane_go_to(model, code->landing);
    }
    state->shown = shown;
    model->pane.keeps_line &= !is_current;
}

static void fit(void *data, struct model *model, struct rect area)
{
    struct source_state *state = data;
    const struct annotated_code *code = model_code(model);
    struct scroller *lines = &model->pane.lines;
    if (!model->request.pane.is_open)
        state->shown = 0;
    if (!code || !area.height)
        return;
    const int height = divide(model, area).lines.height;
    if (lines->height != (uint32_t)height) {
        lines->height = (uint32_t)height;
        scroller_centre(lines, lines->cursor);
    }
    scroller_fit(lines, height, code->lines->len);
}

/* All the code in one column: where the heat is, and which part is in sight. */
static void draw_strip(const struct model *model, const struct annotated_code *code, struct rect area)
{
    const struct scroller *lines = &model->pane.lines;
    for (int y = 0; y < area.height; y++) {
        const uint32_t first = (uint32_t)((uint64_t)y * code->lines->len / (uint64_t)area.height);
        const uint32_t end = (uint32_t)((y + 1ULL) * code->lines->len / (uint64_t)area.height);
        struct tally heaviest = {0};
        for (uint32_t i = first; i < end; i++)
            if (annotated_code_line(code, i)->cost.total[SIDE_NEW].weight > heaviest.weight)
                heaviest = annotated_code_line(code, i)->cost.total[SIDE_NEW];
        const enum style heat = code_line_heat(code, heaviest);
        const char *cell = !heaviest.weight     ? " "
                           : heat == STYLE_HOT  ? canvas_glyph(&model->canvas, "█", "#")
                           : heat == STYLE_WARM ? canvas_glyph(&model->canvas, "▒", "+")
                                                : canvas_glyph(&model->canvas, "░", ".");
        struct pen pen = pen_at(&model->canvas, area, y);
        pen_put(&pen, STYLE_FAINT,
                end > lines->top && first < lines->top + lines->height
                    ? canvas_glyph(&model->canvas, "▐", "[")
                    : " ");
        pen_put(&pen, heat, cell);
    }
}

static char *describe_change(const struct model *model, const struct annotated_code *code)
{
    const char *basis = model->values != VALUE_PERCENT      ? ""
                        : model->pane.shows_shares_of_whole ? "; % of the whole"
                                                            : "; % of its samples";
    return g_strdup_printf(
        " %s in all%s ", format_own_change(&code->annotation->both->scale, code->compared_whole).text, basis);
}

/* Which samples these are, and what the percentages are of. The caller frees it. */
static char *describe_samples(const struct model *model, const struct annotated_code *code, bool is_brief)
{
    const struct row *row = model_row(model);
    const bool covers_all = model->request.pane.covers_whole_profile || (row && row->kind == ROW_HOTSPOT);
    if (code->options.shows_changes && !model->result->awaits_code)
        return describe_change(model, code);
    const char *samples = code->annotation->is_of_base                                   ? "its old samples"
                          : model_listing(model) && model_listing(model)->scale.compares ? "its new samples"
                          : covers_all                                                   ? "all its samples"
                                       : "this node's samples";
    if (model->result->awaits_code)
        return g_strdup(" reading ");
    if (model->values != VALUE_PERCENT)
        return g_strdup_printf(" %s ", samples);
    if (model->pane.shows_shares_of_whole)
        return g_strdup_printf(" %s%s%% of the whole ", is_brief ? "" : samples, is_brief ? "" : ", as ");
    if (is_brief)
        return g_strdup_printf(" %% of %s ", samples);
    return g_strdup_printf(" %% of %s, %s of the whole ", samples,
                           format_percent(scale_percent(&code->annotation->scale, code->whole)).text);
}

static void draw_title(const struct code_line_painter *painter, struct pen *pen)
{
    const struct model *model = painter->model;
    const struct annotated_code *code = painter->code;
    const char *rule = canvas_glyph(&model->canvas, "─", "-");
    pen_put(pen, STYLE_FAINT, rule);
    code_line_draw_titles(painter, pen);
    pen_printf(pen, STYLE_FAINT, " %s%s ", rule, rule);
    if (code) {
        g_autofree char *scope = describe_samples(model, code, pen_room(pen) < 96);
        if (pen_room(pen) > 2 * text_printable_width(scope))
            pen_put_last(pen, STYLE_FAINT, scope);
        g_autofree char *name = name_short(code->annotation->function.name);
        pen_put_name(pen, model->focus == FOCUS_SOURCE ? STYLE_KEY : STYLE_STRONG, name,
                     pen_room(pen) * 2 / 3);
        pen_put(pen, STYLE_PLAIN, "  ");
        pen_put_short(pen, STYLE_LOCATION, code->file ? short_path(code->file) : code->annotation->module,
                      pen_room(pen));
        pen_put(pen, STYLE_PLAIN, " ");
    }
    pen_fill_to(pen, STYLE_FAINT, rule, pen->end);
}

static void draw(const void *data, const struct model *model, struct rect area)
{
    const struct source_state *state = data;
    const struct annotated_code *code = model_code(model);
    struct parts parts = divide(model, area);
    struct pen title = pen_at(&model->canvas, parts.title, 0);
    const struct code_line_painter painter = code_line_painter_of(model, code, area.width, state->left);
    draw_title(&painter, &title);
    if (!code) {
        struct pen pen = pen_at(&model->canvas, parts.lines, 0);
        pen_put(&pen, STYLE_FAINT,
                model_row(model) && model_row(model)->has_function ? " reading debug information"
                                                                   : " select a function to see its source");
        return;
    }
    g_autofree char *message = message_of(model);
    if (message)
        canvas_put_wrapped(&model->canvas, parts.message, STYLE_WARNING, message);
    if (code->lines->len > (guint)parts.lines.height)
        draw_strip(model, code, rect_take_right(&parts.lines, 2));
    const struct scroller *lines = &model->pane.lines;
    for (uint32_t index = lines->top; index < MIN(code->lines->len, lines->top + lines->height); index++) {
        struct pen pen = pen_at(&model->canvas, parts.lines, (int)(index - lines->top));
        if (index == lines->cursor)
            pen_force(&pen, model->focus == FOCUS_SOURCE ? STYLE_SELECTED : STYLE_RESTING);
        code_line_draw(&painter, annotated_code_line(code, index), &pen);
    }
}

static void move_cursor(void *data, struct model *model, enum motion motion)
{
    struct source_state *state = data;
    if (motion == MOVE_LEFT || motion == MOVE_RIGHT)
        state->left = MAX(state->left + (motion == MOVE_RIGHT ? SCROLL_COLUMNS : -SCROLL_COLUMNS), 0);
    else if (model_code(model))
        scroller_move(&model->pane.lines, motion, model_code(model)->lines->len);
}

static uint32_t find_instruction(const struct annotated_code *code, uint64_t address)
{
    for (guint i = 0; i < code->lines->len; i++)
        if (annotated_code_line(code, i)->kind == LINE_INSTRUCTION &&
            annotated_code_line(code, i)->instruction.address == address)
            return i;
    return NO_INDEX;
}

static bool activate(void *state G_GNUC_UNUSED, struct model *model)
{
    const struct annotated_code *code = model_code(model);
    if (!code || model->pane.lines.cursor >= code->lines->len)
        return true;
    const struct instruction *instruction = &annotated_code_line(code, model->pane.lines.cursor)->instruction;
    const uint32_t target =
        instruction->flow == FLOW_JUMP ? find_instruction(code, instruction->target) : NO_INDEX;
    if (target == NO_INDEX) {
        source_pane_show_side_list(model, SIDE_LIST_CALLS);
    } else {
        history_before_jump(model);
        source_pane_go_to(model, target);
    }
    return true;
}

static void click(void *state, struct model *model, struct rect area, int x G_GNUC_UNUSED, int y)
{
    const struct annotated_code *code = model_code(model);
    struct scroller *lines = &model->pane.lines;
    const int line = y - (divide(model, area).lines.y - area.y);
    if (line < 0 || !code || lines->top + (uint32_t)line >= code->lines->len)
        return;
    if (lines->top + (uint32_t)line == lines->cursor)
        activate(state, model);
    else
        lines->cursor = lines->top + (uint32_t)line;
}

static const struct view_operations operations = {
    sizeof(struct source_state), .follow = follow, .fit = fit, .draw = draw,
    .move = move_cursor,         .click = click};

const struct view_class source_view = {
    .operations = &operations,
    .actions = (const struct view_action[]){{"open", activate}, SOURCE_PANE_SEARCH_ACTIONS, {0}},
    .hints = "open:calls next-hot-line:next-hot instructions:instructions variables:variables "
             "instances:inlined-where edit:edit pane-shares:shares next-pane:tree",
};
