/* Draws the overlay's text, wrapped, in as many columns as fit. */
#include "base/text.h"
#include "ui/model/model.h"

enum { LABEL_GAP = 2, NARROWEST_TEXT = 20, COLUMN_WIDTH = 68 };

/* A line as it falls on the screen. */
struct wrapped_line {
    const char *label;
    const char *text;
    int length;
    bool is_heading;
};

/* How the text falls into the area. */
struct overlay_state {
    GArray *lines; /* struct wrapped_line, pointing into the overlay; NULL while it is closed */
    int column_width;
    int label_width;
    uint32_t capacity; /* lines in sight, in all columns */
};

static GArray *wrap(const struct overlay *overlay, int width)
{
    GArray *wrapped = g_array_new(FALSE, FALSE, sizeof(struct wrapped_line));
    for (guint i = 0; i < overlay->lines->len; i++) {
        const struct overlay_line *line = &g_array_index(overlay->lines, struct overlay_line, i);
        const char *label = line->label;
        if (!line->text && i)
            g_array_append_vals(wrapped, &(struct wrapped_line){"", "", 0, true}, 1);
        const char *text = line->text ? line->text : "";
        do {
            const char *end = text_find_break(text, width);
            g_array_append_vals(wrapped, &(struct wrapped_line){label, text, (int)(end - text), !line->text},
                                1);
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

static void fit(void *data, struct model *model, struct rect area)
{
    struct overlay_state *state = data;
    struct overlay *overlay = &model->overlay;
    deinit(state);
    if (!overlay_is_open(overlay))
        return;
    rect_take_top(&area, 1);
    /* A long list goes into columns, so that more of it is in sight. */
    const int columns = (int)overlay->lines->len > area.height ? MAX(area.width / COLUMN_WIDTH, 1) : 1;
    state->column_width = area.width / columns;
    state->label_width = MIN(measure_labels(overlay), MAX(state->column_width - NARROWEST_TEXT, 0));
    state->lines = wrap(overlay, state->column_width - state->label_width - 2);
    state->capacity = (uint32_t)(area.height * columns);
    overlay->top = MIN(overlay->top, state->lines->len - MIN(state->lines->len, state->capacity));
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
        const struct wrapped_line *line = &g_array_index(state->lines, struct wrapped_line, overlay->top + i);
        const struct rect column = {area.x + 1 + (int)i / area.height * state->column_width, area.y,
                                    state->column_width - 1, area.height};
        struct pen pen = pen_at(&model->canvas, column, (int)i % area.height);
        pen_put_field(&pen, line->is_heading ? STYLE_STRONG : STYLE_KEY, line->label,
                      line->is_heading ? column.width : state->label_width);
        pen_printf(&pen, STYLE_PLAIN, "%.*s", line->length, line->text);
    }
}

static void scroll_text(void *data, struct model *model, enum motion motion)
{
    const struct overlay_state *state = data;
    struct scroller scroller = {model->overlay.top, model->overlay.top, state->capacity};
    scroller_move(&scroller, motion, INT32_MAX);
    model->overlay.top = scroller.cursor;
}

static bool dismiss(void *state G_GNUC_UNUSED, struct model *model)
{
    overlay_close(&model->overlay);
    return true;
}

static void click(void *state, struct model *model, struct rect area G_GNUC_UNUSED, int x G_GNUC_UNUSED,
                  int y G_GNUC_UNUSED)
{
    dismiss(state, model);
}

static const struct view_operations operations = {
    sizeof(struct overlay_state), deinit, .fit = fit, .draw = draw, .move = scroll_text, .click = click};

const struct view_class overlay_view = {
    .operations = &operations,
    .actions = (const struct view_action[]){{"open", dismiss}, {"undo", dismiss}, {0}},
    .hints = "undo:close",
};
