/* Draws the overlay's text, wrapped, in as many columns as fit. */
#include "base/text.h"
#include "ui/model/model.h"

enum {
    LABEL_GAP = 2,
    NARROWEST_TEXT = 20,
    TEXT_COLUMN_WIDTH = 68,
    LIST_COLUMN_WIDTH = 50,
    TWO_COLUMNS_FROM = 78
};

/* A line as it falls on the screen. */
struct wrapped_line {
    const char *label;
    const char *text;
    int length;
    int index; /* of the overlay's line; NO_LINE for the gap before a heading */
};

/* How the text falls into the area. */
struct overlay_state {
    GArray *lines; /* struct wrapped_line, pointing into the overlay; NULL while it is closed */
    int column_width;
    int label_width;
    int height;
    uint32_t capacity; /* lines in sight, in all columns */
};

static GArray *wrap(const struct overlay *overlay, int width)
{
    GArray *wrapped = g_array_new(FALSE, FALSE, sizeof(struct wrapped_line));
    for (int i = 0; i < (int)overlay->lines->len; i++) {
        const struct overlay_line *line = overlay_line_at(overlay, i);
        const char *label = line->label;
        if (!overlay_shows(overlay, line))
            continue;
        if (!line->text && i)
            g_array_append_vals(wrapped, &(struct wrapped_line){"", "", 0, NO_LINE}, 1);
        const char *text = line->text ? line->text : "";
        do {
            const char *end = text_find_break(text, width);
            g_array_append_vals(wrapped, &(struct wrapped_line){label, text, (int)(end - text), i}, 1);
            text = end;
            label = "";
        } while (*text);
    }
    return wrapped;
}

static int measure_labels(const struct overlay *overlay)
{
    int width = 0;
    for (guint i = 0; i < overlay->lines->len; i++) {
        const struct overlay_line *line = &g_array_index(overlay->lines, struct overlay_line, i);
        width = MAX(width, line->text ? text_printable_width(line->label) + LABEL_GAP : 0);
    }
    return width;
}

static void deinit(void *data)
{
    struct overlay_state *state = data;
    g_clear_pointer(&state->lines, g_array_unref);
}

static const struct wrapped_line *wrapped_at(const struct overlay_state *state, uint32_t index)
{
    return &g_array_index(state->lines, struct wrapped_line, index);
}

/* A long list goes into columns, so that more of it is in sight. */
static int count_columns(const struct overlay *overlay, struct rect area)
{
    int shown = 0;
    for (int i = 0; i < (int)overlay->lines->len; i++)
        shown += overlay_shows(overlay, overlay_line_at(overlay, i));
    if (shown <= area.height)
        return 1;
    return overlay->choose ? MAX(area.width / LIST_COLUMN_WIDTH, 1 + (area.width >= TWO_COLUMNS_FROM))
                           : MAX(area.width / TEXT_COLUMN_WIDTH, 1);
}

/* Where the selected line starts, or the number of lines if there is none. */
static uint32_t find_selected(const struct overlay_state *state, const struct overlay *overlay)
{
    uint32_t at = overlay->selected == NO_LINE ? state->lines->len : 0;
    while (at < state->lines->len && wrapped_at(state, at)->index != overlay->selected)
        at++;
    return at;
}

static void fit(void *data, struct model *model, struct rect area)
{
    struct overlay_state *state = data;
    struct overlay *overlay = &model->overlay;
    deinit(state);
    if (!overlay_is_open(overlay))
        return;
    rect_take_top(&area, 1);
    const int columns = count_columns(overlay, area);
    state->column_width = area.width / columns;
    state->label_width = MIN(measure_labels(overlay), MAX(state->column_width - NARROWEST_TEXT, 0));
    state->lines = wrap(overlay, state->column_width - state->label_width - 2);
    state->height = area.height;
    state->capacity = (uint32_t)(area.height * columns);
    struct scroller lines = {find_selected(state, overlay), .top = overlay->top};
    if (lines.cursor < state->lines->len)
        scroller_fit(&lines, (int)state->capacity, state->lines->len);
    overlay->top = MIN(lines.top, state->lines->len - MIN(state->lines->len, state->capacity));
}

static void draw_line(const struct overlay_state *state, const struct overlay *overlay,
                      const struct wrapped_line *wrapped, struct pen *pen)
{
    const struct overlay_line *line = overlay_line_at(overlay, wrapped->index);
    if (wrapped->index == overlay->selected)
        pen_force(pen, STYLE_SELECTED);
    pen_put_field(pen, line->text ? STYLE_KEY : STYLE_STRONG, wrapped->label,
                  line->text ? state->label_width : pen_room(pen));
    pen_printf(pen, line->is_faint ? STYLE_FAINT : STYLE_PLAIN, "%.*s", wrapped->length, wrapped->text);
    pen_fill_to(pen, STYLE_PLAIN, " ", pen->end - 1);
}

static void draw(const void *data, const struct model *model, struct rect area)
{
    const struct overlay_state *state = data;
    const struct overlay *overlay = &model->overlay;
    struct pen title = pen_at(&model->canvas, rect_take_top(&area, 1), 0);
    if (overlay->top + state->capacity < state->lines->len)
        pen_put_last(&title, STYLE_WARNING, " more below: PgDn ");
    pen_printf(&title, STYLE_STRONG, "%s %s ", canvas_glyph(&model->canvas, "─", "-"), overlay->title);
    pen_fill_to(&title, STYLE_FAINT, canvas_glyph(&model->canvas, "─", "-"), title.end);
    for (uint32_t i = 0; i < state->capacity && overlay->top + i < state->lines->len; i++) {
        const struct wrapped_line *line = wrapped_at(state, overlay->top + i);
        const struct rect column = {area.x + 1 + (int)i / area.height * state->column_width, area.y,
                                    state->column_width - 1, area.height};
        struct pen pen = pen_at(&model->canvas, column, (int)i % area.height);
        if (line->index != NO_LINE)
            draw_line(state, overlay, line, &pen);
    }
}

/* Selects the first choice from that line on, going by `step`; else the selection stays. */
static void select_from(const struct overlay_state *state, struct overlay *overlay, int64_t at, int step)
{
    for (; at >= 0 && at < state->lines->len; at += step) {
        const int index = wrapped_at(state, (uint32_t)at)->index;
        if (index != NO_LINE && index != overlay->selected && overlay_line_at(overlay, index)->choice) {
            overlay->selected = index;
            return;
        }
    }
}

static void move_cursor(void *data, struct model *model, enum motion motion)
{
    const struct overlay_state *state = data;
    struct overlay *overlay = &model->overlay;
    const int64_t at = find_selected(state, overlay);
    const int step = motion == MOVE_DOWN || motion == MOVE_RIGHT ? 1 : -1;
    if (!overlay->choose || motion > MOVE_RIGHT) {
        struct scroller scroller = {overlay->top, overlay->top, state->capacity};
        scroller_move(&scroller, motion, INT32_MAX);
        overlay->top = scroller.cursor;
        overlay->selected = NO_LINE;
    } else if (at == state->lines->len) {
        select_from(state, overlay, overlay->top, 1);
    } else {
        select_from(state, overlay, at + (int64_t)step * (motion <= MOVE_DOWN ? 1 : state->height), step);
    }
}

static bool choose(void *state G_GNUC_UNUSED, struct model *model)
{
    overlay_choose(&model->overlay, model);
    return true;
}

static bool dismiss(void *state G_GNUC_UNUSED, struct model *model)
{
    overlay_close(&model->overlay);
    return true;
}

static void click(void *data, struct model *model, struct rect area G_GNUC_UNUSED, int x, int y)
{
    const struct overlay_state *state = data;
    struct overlay *overlay = &model->overlay;
    const uint32_t at = overlay->top + (uint32_t)(x / MAX(state->column_width, 1) * state->height + y - 1);
    const int index = y > 0 && at < state->lines->len ? wrapped_at(state, at)->index : NO_LINE;
    if (index == NO_LINE || !overlay_line_at(overlay, index)->choice)
        overlay_close(overlay);
    else if (index == overlay->selected)
        overlay_choose(overlay, model);
    else
        overlay->selected = index;
}

static bool narrow(struct model *model, const char *text, GError **error)
{
    overlay_narrow(&model->overlay, text);
    return !model->overlay.filter || model->overlay.selected != NO_LINE ||
           error_set(error, "nothing here has these words");
}

static bool choose_narrowed(struct model *model, const char *text, GError **error)
{
    if (model->overlay.selected == NO_LINE)
        return narrow(model, text, error);
    overlay_choose(&model->overlay, model);
    return true;
}

static void show_all(struct model *model)
{
    overlay_narrow(&model->overlay, "");
}

static bool search(void *state, struct model *model)
{
    static const struct prompt_kind kind = {"/",      "words; Up and Down select, and Enter chooses",
                                            narrow,   choose_narrowed,
                                            show_all, .accepts_at_once = true};
    if (!model->overlay.choose)
        return !dismiss(state, model);
    model_open_prompt(model, &kind);
    return true;
}

static const struct view_operations operations = {
    sizeof(struct overlay_state), deinit, .fit = fit, .draw = draw, .move = move_cursor, .click = click};

const struct view_class overlay_view = {
    .operations = &operations,
    .actions = (const struct view_action[]){{"open", choose}, {"undo", dismiss}, {"search", search}, {0}},
    .hints = "undo:close",
};
