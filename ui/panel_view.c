#include "base/text.h"
#include "ui/navigation.h"

enum { VALUE_WIDTH = 8, VARIABLE_DEPTH = 1 };

static const struct panel *shown_panel(const struct app *app)
{
    return app->result && app->result->panel && app->result->panel->kind == app->request.pane.panel
               ? app->result->panel
               : NULL;
}

static bool has_details(const struct panel *panel, uint32_t index)
{
    return panel_item_at(panel, index)->depth == VARIABLE_DEPTH && index + 1 < panel->items->len &&
           panel_item_at(panel, index + 1)->depth > VARIABLE_DEPTH;
}

static bool is_open(const struct app *app, const struct panel_item *item)
{
    return g_hash_table_contains(app->pane.open_items, item->columns[0]);
}

static const char *function_of_scope(const struct panel_item *scope)
{
    return scope->columns[0] + (g_str_has_prefix(scope->columns[0], BLOCK_PREFIX) ? strlen(BLOCK_PREFIX) : 0);
}

/* The indexes of the items that are not inside a closed variable. */
static GArray *list_items(const struct app *app, const struct panel *panel)
{
    GArray *shown = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    bool shows_details = false;
    const char *heading = NULL;
    for (uint32_t i = 0; panel && i < panel->items->len; i++) {
        const struct panel_item *item = panel_item_at(panel, i);
        if (item->depth == VARIABLE_DEPTH)
            shows_details = is_open(app, item);
        /* Blocks are many and lines few, so only a function's first scope has a heading. */
        const bool repeats_heading = item->depth == 0 && panel->kind == PANEL_VARIABLES && heading &&
                                     g_str_equal(function_of_scope(item), heading);
        heading = item->depth == 0 ? function_of_scope(item) : heading;
        if ((item->depth <= VARIABLE_DEPTH || shows_details) && !repeats_heading)
            g_array_append_val(shown, i);
    }
    return shown;
}

static int indent_of(const struct panel *panel, const struct panel_item *item)
{
    return panel->kind == PANEL_VARIABLES && item->depth ? 2 * (int)item->depth : 0;
}

static void draw_item(const struct app *app, const struct panel *panel, uint32_t index, const int widths[2],
                      struct pen *pen)
{
    const struct panel_item *item = panel_item_at(panel, index);
    if (panel->kind != PANEL_VARIABLES)
        pen_printf(pen, heat_style(scale_percent(&panel->scale, item->cost.total)), "%*s ", VALUE_WIDTH,
                   figure_value(&panel->scale, app->values, item->cost.total, SIDE_NEW).text);
    pen_put(pen, STYLE_PLAIN, " ");
    if (panel->kind == PANEL_VARIABLES && item->depth == 0) {
        pen_put_field(pen, STYLE_STRONG, function_of_scope(item), pen_room(pen));
        return;
    }
    const char *marker = !has_details(panel, index) ? ""
                         : is_open(app, item)       ? canvas_glyph(&app->canvas, "▾", "v")
                                                    : canvas_glyph(&app->canvas, "▸", ">");
    pen_put_field(pen, STYLE_FAINT, marker, indent_of(panel, item));
    pen_put_field(pen, item->is_faint ? STYLE_FAINT : STYLE_PLAIN, item->columns[0],
                  widths[0] - indent_of(panel, item));
    pen_put(pen, STYLE_PLAIN, "  ");
    pen_put_field(pen,
                  item->is_faint                   ? STYLE_FAINT
                  : panel->kind == PANEL_VARIABLES ? STYLE_TYPE
                                                   : STYLE_LOCATION,
                  item->columns[1], widths[1]);
    pen_put(pen, STYLE_PLAIN, "  ");
    pen_put_field(pen, item->is_faint ? STYLE_FAINT : STYLE_PLAIN, item->columns[2], pen_room(pen));
}

static void measure(const struct panel *panel, const GArray *shown, int room, int widths[2])
{
    for (guint i = 0; i < shown->len; i++) {
        const struct panel_item *item = panel_item_at(panel, g_array_index(shown, uint32_t, i));
        if (panel->kind != PANEL_VARIABLES || item->depth)
            widths[0] = MAX(widths[0], indent_of(panel, item) + text_printable_width(item->columns[0]));
        widths[1] = MAX(widths[1], text_printable_width(item->columns[1]));
    }
    widths[1] = MIN(widths[1], room * 2 / 5);
    widths[0] =
        MIN(widths[0], panel->kind == PANEL_VARIABLES ? room / 3 : room - widths[1] - VALUE_WIDTH - 6);
}

static void draw(struct app *app, struct rect area)
{
    const struct panel *panel = shown_panel(app);
    const char *rule = canvas_glyph(&app->canvas, "─", "-");
    struct pen title = pen_at(&app->canvas, rect_take_top(&area, 1), 0);
    pen_printf(&title, STYLE_FAINT, "%s ", rule);
    pen_put_short(&title, app->focus == FOCUS_PANEL ? STYLE_KEY : STYLE_STRONG,
                  panel ? panel->title : "reading debug information", pen_room(&title));
    pen_put(&title, STYLE_PLAIN, " ");
    pen_fill_to(&title, STYLE_FAINT, rule, title.end);
    if (!panel)
        return;
    if (panel->message) {
        struct pen pen = pen_at(&app->canvas, area, 0);
        pen_printf(&pen, STYLE_FAINT, " %s", panel->message);
    }
    g_autoptr(GArray) shown = list_items(app, panel);
    int widths[2] = {0};
    measure(panel, shown, area.width, widths);
    struct scroller *items = &app->pane.items;
    scroller_fit(items, area.height, shown->len);
    for (uint32_t line = items->top; line < MIN(shown->len, items->top + (uint32_t)area.height); line++) {
        struct pen pen = pen_at(&app->canvas, area, (int)(line - items->top));
        if (line == items->cursor && app->focus == FOCUS_PANEL)
            pen_force(&pen, STYLE_SELECTED);
        draw_item(app, panel, g_array_index(shown, uint32_t, line), widths, &pen);
    }
}

static void activate(struct app *app)
{
    const struct panel *panel = shown_panel(app);
    g_autoptr(GArray) shown = list_items(app, panel);
    if (app->pane.items.cursor >= shown->len)
        return;
    const uint32_t index = g_array_index(shown, uint32_t, app->pane.items.cursor);
    const struct panel_item *item = panel_item_at(panel, index);
    if (item->destination.function.name)
        navigation_go_to(app, &item->destination, panel->kind == PANEL_CALLS);
    else if (panel->kind == PANEL_INSTANCES)
        app_say(app, "this copy has no samples, so there is no row to go to");
    else if (!has_details(panel, index))
        app_say(app, "there is no more to show of this");
    else if (!g_hash_table_remove(app->pane.open_items, item->columns[0]))
        g_hash_table_add(app->pane.open_items, g_strdup(item->columns[0]));
}

static void move_cursor(struct app *app, enum motion motion)
{
    const struct panel *panel = shown_panel(app);
    g_autoptr(GArray) shown = list_items(app, panel);
    struct scroller *items = &app->pane.items;
    if (items->cursor >= shown->len)
        return;
    const bool is_sideways = motion == MOVE_LEFT || motion == MOVE_RIGHT;
    if (is_sideways && is_open(app, panel_item_at(panel, g_array_index(shown, uint32_t, items->cursor))) ==
                           (motion == MOVE_LEFT))
        activate(app);
    else
        scroller_move(items, motion, shown->len);
}

static void click(struct app *app, int x G_GNUC_UNUSED, int y)
{
    struct scroller *items = &app->pane.items;
    if (y > 0 && items->top + (uint32_t)y - 1 == items->cursor)
        activate(app);
    else if (y > 0)
        items->cursor = items->top + (uint32_t)y - 1;
}

const struct view_operations panel_view = {draw, move_cursor, activate, click,
                                           "open:open undo:close next-pane:tree"};
