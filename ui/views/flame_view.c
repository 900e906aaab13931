#include "analysis/rows/guides.h"
#include "base/text.h"
#include "ui/actions/history.h"
#include "ui/actions/search.h"
#include "ui/views/breadcrumb.h"

#include <math.h>

enum { NARROWEST_NAMED = 3, NARROWEST_ELIDED = 12 };

/* Columns from `left` up to `right`; none if the frame is too narrow to draw. */
struct box {
    int left;
    int right;
};

struct window {
    double start;
    double width;
    int columns;
};

static struct window find_window(const struct app *app)
{
    const struct listing *listing = app_listing(app);
    const uint32_t zoomed = listing_find(listing, &app->request.zoom, NO_INDEX);
    const struct row *row = zoomed == NO_INDEX ? NULL : listing_row(listing, zoomed);
    return (struct window){row ? row->start : 0, row && row->width > 0 ? row->width : 1,
                           app->layout.view.width};
}

static struct box box_of(const struct app *app, struct window window, uint32_t index)
{
    const struct row *row = listing_row(app_listing(app), index);
    const double left = (row->start - window.start) / window.width;
    const double right = left + row->width / window.width;
    struct box box = {(int)lround(CLAMP(left, 0, 1) * window.columns),
                      (int)lround(CLAMP(right, 0, 1) * window.columns)};
    if (box.left == box.right && node_path_has(&app->request.cursor, row->depth, row->path))
        box = (struct box){MIN(box.left, window.columns - 1), MIN(box.left + 1, window.columns)};
    return box;
}

static struct look look_of(const struct app *app, const struct row *row)
{
    const struct scale *scale = &app_listing(app)->scale;
    if (search_matches(app, row))
        return theme_look(app->canvas.theme, STYLE_MATCH, app->canvas.colours);
    if (!scale->compares)
        return theme_flame_look(row->module, row->name, row->is_kernel, app->canvas.colours);
    const bool is_noise = scale_is_noise(scale, row->cost.total);
    return theme_change_look(
        is_noise ? 0 : scale_change(scale, row->cost.total) / scale_weigh(scale, row->cost.total),
        app->canvas.colours);
}

/* In a narrow box the end of a qualified name says most, unless it is only Go's number for a closure. */
static const char *drop_qualifiers(const char *name, int room)
{
    for (const char *at = name; *at && *at != '<' && *at != '[' && text_printable_width(name) > room; at++) {
        const bool starts_part = at > name && strchr("/:.", at[-1]) && (g_ascii_isalpha(*at) || *at == '_');
        if (starts_part && !g_str_has_prefix(at, "func") && !g_str_has_prefix(at, "abi"))
            name = at;
        if (*at == '(' && at[1] != '*')
            break;
    }
    return name;
}

static void draw_box(const struct app *app, struct rect area, struct window window, uint32_t index)
{
    const struct row *row = listing_row(app_listing(app), index);
    const struct scale *scale = &app_listing(app)->scale;
    const struct box box = box_of(app, window, index);
    struct pen pen =
        pen_at(&app->canvas, (struct rect){area.x + box.left, area.y, box.right - box.left, area.height},
               (int)row->depth - (int)app->depths.top);
    if (!pen_room(&pen))
        return;
    if (index == app->rows.cursor)
        pen_force(&pen, app->focus == FOCUS_VIEW ? STYLE_SELECTED : STYLE_RESTING);
    else
        pen_force_look(&pen, look_of(app, row));
    pen_put(&pen, STYLE_PLAIN, canvas_glyph(&app->canvas, "▏", "|"));
    if (scale->compares && !scale_is_noise(scale, row->cost.total))
        pen_put(&pen, STYLE_PLAIN, scale_change(scale, row->cost.total) > 0 ? "+" : "-");
    g_autofree char *title = row_title(row, guide_style(app->canvas.unicode));
    const char *part = row->kind == ROW_LINE ? title : drop_qualifiers(title, pen_room(&pen));
    if (pen_room(&pen) > NARROWEST_ELIDED)
        pen_put_short(&pen, STYLE_PLAIN, part, pen_room(&pen));
    else if (pen_room(&pen) >= MIN(NARROWEST_NAMED, text_printable_width(part)))
        pen_put(&pen, STYLE_PLAIN, part);
    if (row->is_inlined && row->kind != ROW_LINE && pen_room(&pen) >= 8)
        pen_put(&pen, STYLE_PLAIN, " inlined");
    pen_fill_to(&pen, STYLE_PLAIN, " ", pen.end);
}

static void draw_caption(const struct app *app, struct pen *pen)
{
    const struct row *row = app_row(app);
    const struct scale *scale = &app_listing(app)->scale;
    if (!row)
        return;
    const struct number_text self = format_value(scale, app->values, row->cost.self, SIDE_NEW);
    if (scale->compares)
        pen_printf(pen, STYLE_PLAIN, " old %s  new %s  change %s  ",
                   format_value(scale, app->values, row->cost.total, SIDE_BASE).text,
                   format_value(scale, app->values, row->cost.total, SIDE_NEW).text,
                   format_change(scale, app->values, row->cost.total).text);
    else
        pen_printf(pen, STYLE_PLAIN, " total %s  self %s  ",
                   format_value(scale, app->values, row->cost.total, SIDE_NEW).text,
                   self.text[0] ? self.text : "0");
    g_autofree char *title = row_title(row, guide_style(app->canvas.unicode));
    pen_put_short(pen, STYLE_STRONG, title, pen_room(pen));
    pen_printf(pen, STYLE_FAINT, "%s%s  %s", row->is_inlined ? "  inlined" : "",
               row->is_pending ? "  (reading debug information)" : "",
               app->result->snapshot->module_count > 1 ? row->module : "");
}

static void draw(struct app *app, struct rect area)
{
    const struct listing *listing = app_listing(app);
    const struct window window = find_window(app);
    struct pen caption = pen_at(&app->canvas, rect_take_bottom(&area, area.height > 1), 0);
    uint32_t depth = 0;
    for (uint32_t i = 0; i < listing->rows->len; i++)
        depth = MAX(depth, listing_row(listing, i)->depth + 1);
    app->depths.cursor = app_row(app) ? app_row(app)->depth : 0;
    scroller_fit(&app->depths, area.height, depth);
    for (uint32_t i = 0; i < listing->rows->len; i++)
        draw_box(app, area, window, i);
    /* A frame that is in sight only because it is selected lies under its neighbour. */
    if (app_row(app))
        draw_box(app, area, window, app->rows.cursor);
    draw_caption(app, &caption);
}

static uint32_t find_neighbour(const struct app *app, int step)
{
    const struct listing *listing = app_listing(app);
    const struct window window = find_window(app);
    for (uint32_t i = app->rows.cursor + (uint32_t)step; i < listing->rows->len; i += (uint32_t)step) {
        const struct box box = box_of(app, window, i);
        if (listing_row(listing, i)->depth == app_row(app)->depth && box.right > box.left)
            return i;
    }
    return NO_INDEX;
}

/* Down is to the heaviest child, which is the next row. */
static void climb(struct app *app, bool goes_down, uint32_t steps)
{
    const struct listing *listing = app_listing(app);
    uint32_t index = app->rows.cursor;
    for (; steps; steps--) {
        const uint32_t next = goes_down ? index + 1 : listing_row(listing, index)->parent;
        if (next >= listing->rows->len || (goes_down && listing_row(listing, next)->parent != index))
            break;
        index = next;
    }
    if (goes_down && index == app->rows.cursor && app_row(app)->can_open)
        app_say(app, "what is below is too narrow to draw; zoom in to see it");
    app_select_row(app, index);
    /* Going above the zoomed frame widens the view. */
    if (app->request.zoom.length > app->request.cursor.length) {
        app->request.zoom.length = app->request.cursor.length;
        app_ask_rows(app);
    }
}

static void move_cursor(struct app *app, enum motion motion)
{
    if (!app_row(app))
        return;
    if (motion == MOVE_LEFT || motion == MOVE_RIGHT)
        app_select_row(app, find_neighbour(app, motion == MOVE_RIGHT ? 1 : -1));
    else
        climb(app, motion == MOVE_DOWN || motion == MOVE_PAGE_DOWN || motion == MOVE_LAST,
              motion <= MOVE_DOWN        ? 1
              : motion <= MOVE_PAGE_DOWN ? app->depths.height
                                         : UINT32_MAX);
}

static void zoom(struct app *app)
{
    if (!app_row(app))
        return;
    app_select_row(app, app->rows.cursor);
    history_before_jump(app);
    const bool is_zoomed_here = node_path_equal(&app->request.zoom, &app->request.cursor);
    node_path_deinit(&app->request.zoom);
    if (!is_zoomed_here)
        node_path_copy(&app->request.zoom, &app->request.cursor);
    app_ask_rows(app);
}

static void click(struct app *app, int x, int y)
{
    const struct listing *listing = app_listing(app);
    const struct window window = listing ? find_window(app) : (struct window){0};
    for (uint32_t i = 0; listing && (uint32_t)y < app->depths.height && i < listing->rows->len; i++) {
        const struct box box = box_of(app, window, i);
        if (listing_row(listing, i)->depth != app->depths.top + (uint32_t)y || x < box.left || x >= box.right)
            continue;
        if (i == app->rows.cursor)
            zoom(app);
        else
            app_select_row(app, i);
        return;
    }
}

const struct view_operations flame_view = {
    draw, move_cursor, zoom, click,
    "open:zoom undo:back order:invert inlines:inlines source:source search:search focus:focus"};
