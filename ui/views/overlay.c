#include "ui/views/overlay.h"

#include "base/text.h"
#include "ui/app.h"

enum { LABEL_GAP = 2, NARROWEST_TEXT = 20, COLUMN_WIDTH = 68 };

struct overlay_line {
    char *label;
    char *text; /* printable; NULL for a heading */
};

/* A line as it falls on the screen. */
struct wrapped_line {
    const char *label;
    const char *text;
    int length;
    bool is_heading;
};

static void clear_line(void *line)
{
    g_free(((struct overlay_line *)line)->label);
    g_free(((struct overlay_line *)line)->text);
}

void overlay_open(struct overlay *overlay, const char *title)
{
    overlay_close(overlay);
    *overlay = (struct overlay){title, .lines = g_array_new(FALSE, FALSE, sizeof(struct overlay_line))};
    g_array_set_clear_func(overlay->lines, clear_line);
}

void overlay_close(struct overlay *overlay)
{
    g_clear_pointer(&overlay->lines, g_array_unref);
}

void overlay_add_heading(struct overlay *overlay, const char *text)
{
    g_array_append_vals(overlay->lines, &(struct overlay_line){g_strdup(text), NULL}, 1);
}

void overlay_add(struct overlay *overlay, const char *label, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_array_append_vals(overlay->lines, &(struct overlay_line){g_strdup(label), text_printable(text)}, 1);
}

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

static void draw(struct app *app, struct rect area)
{
    struct overlay *overlay = &app->overlay;
    struct pen title = pen_at(&app->canvas, rect_take_top(&area, 1), 0);
    /* A long list goes into columns, so that more of it is in sight. */
    const int columns = (int)overlay->lines->len > area.height ? MAX(area.width / COLUMN_WIDTH, 1) : 1;
    const int column_width = area.width / columns;
    const int label_width = MIN(measure_labels(overlay), MAX(column_width - NARROWEST_TEXT, 0));
    g_autoptr(GArray) lines = wrap(overlay, column_width - label_width - 2);
    overlay->code = (uint32_t)(area.height * columns);
    overlay->top = MIN(overlay->top, lines->len - MIN(lines->len, overlay->code));
    if (overlay->top + overlay->code < lines->len)
        pen_put_last(&title, STYLE_WARNING, " more below: PgDn ");
    pen_printf(&title, STYLE_STRONG, "%s %s ", canvas_glyph(&app->canvas, "─", "-"), overlay->title);
    pen_fill_to(&title, STYLE_FAINT, canvas_glyph(&app->canvas, "─", "-"), title.end);
    for (uint32_t i = 0; i < overlay->code && overlay->top + i < lines->len; i++) {
        const struct wrapped_line *line = &g_array_index(lines, struct wrapped_line, overlay->top + i);
        const struct rect column = {area.x + 1 + (int)i / area.height * column_width, area.y,
                                    column_width - 1, area.height};
        struct pen pen = pen_at(&app->canvas, column, (int)i % area.height);
        pen_put_field(&pen, line->is_heading ? STYLE_STRONG : STYLE_KEY, line->label,
                      line->is_heading ? column.width : label_width);
        pen_printf(&pen, STYLE_PLAIN, "%.*s", line->length, line->text);
    }
}

static void scroll_text(struct app *app, enum motion motion)
{
    struct overlay *overlay = &app->overlay;
    struct scroller scroller = {overlay->top, overlay->top, overlay->code};
    scroller_move(&scroller, motion, INT32_MAX);
    overlay->top = scroller.cursor;
}

static void dismiss(struct app *app)
{
    overlay_close(&app->overlay);
}

static void click(struct app *app, int x G_GNUC_UNUSED, int y G_GNUC_UNUSED)
{
    dismiss(app);
}

const struct view_operations overlay_view = {draw, scroll_text, dismiss, click, "undo:close"};
