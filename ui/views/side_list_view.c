#include "base/text.h"
#include "ui/actions/navigation.h"

enum { VALUE_WIDTH = 8, VARIABLE_DEPTH = 1 };

static const struct side_list *shown_side_list(const struct app *app)
{
    return app->result && app->result->side_list &&
                   app->result->side_list->kind == app->request.pane.side_list
               ? app->result->side_list
               : NULL;
}

static bool has_details(const struct side_list *side_list, uint32_t index)
{
    return side_list_item_at(side_list, index)->depth == VARIABLE_DEPTH &&
           index + 1 < side_list->items->len &&
           side_list_item_at(side_list, index + 1)->depth > VARIABLE_DEPTH;
}

static bool is_open(const struct app *app, const struct side_list_item *item)
{
    return g_hash_table_contains(app->pane.open_items, item->columns[0]);
}

static const char *function_of_scope(const struct side_list_item *scope)
{
    return scope->columns[0] + (g_str_has_prefix(scope->columns[0], BLOCK_PREFIX) ? strlen(BLOCK_PREFIX) : 0);
}

/* The indexes of the items that are not inside a closed variable. */
static GArray *list_items(const struct app *app, const struct side_list *side_list)
{
    GArray *shown = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    bool shows_details = false;
    const char *heading = NULL;
    for (uint32_t i = 0; side_list && i < side_list->items->len; i++) {
        const struct side_list_item *item = side_list_item_at(side_list, i);
        if (item->depth == VARIABLE_DEPTH)
            shows_details = is_open(app, item);
        /* Blocks are many and lines few, so only a function's first scope has a heading. */
        const bool repeats_heading = item->depth == 0 && side_list->kind == SIDE_LIST_VARIABLES && heading &&
                                     g_str_equal(function_of_scope(item), heading);
        heading = item->depth == 0 ? function_of_scope(item) : heading;
        if ((item->depth <= VARIABLE_DEPTH || shows_details) && !repeats_heading)
            g_array_append_val(shown, i);
    }
    return shown;
}

static int indent_of(const struct side_list *side_list, const struct side_list_item *item)
{
    return side_list->kind == SIDE_LIST_VARIABLES && item->depth ? 2 * (int)item->depth : 0;
}

static void draw_item(const struct app *app, const struct side_list *side_list, uint32_t index,
                      const int widths[2], struct pen *pen)
{
    const struct side_list_item *item = side_list_item_at(side_list, index);
    if (side_list->kind != SIDE_LIST_VARIABLES)
        pen_printf(pen, heat_style(scale_percent(&side_list->scale, item->cost.total)), "%*s ", VALUE_WIDTH,
                   format_value(&side_list->scale, app->values, item->cost.total, SIDE_NEW).text);
    pen_put(pen, STYLE_PLAIN, " ");
    if (side_list->kind == SIDE_LIST_VARIABLES && item->depth == 0) {
        pen_put_field(pen, STYLE_STRONG, function_of_scope(item), pen_room(pen));
        return;
    }
    const char *marker = !has_details(side_list, index) ? ""
                         : is_open(app, item)           ? canvas_glyph(&app->canvas, "▾", "v")
                                                        : canvas_glyph(&app->canvas, "▸", ">");
    pen_put_field(pen, STYLE_FAINT, marker, indent_of(side_list, item));
    pen_put_field(pen, item->is_faint ? STYLE_FAINT : STYLE_PLAIN, item->columns[0],
                  widths[0] - indent_of(side_list, item));
    pen_put(pen, STYLE_PLAIN, "  ");
    pen_put_field(pen,
                  item->is_faint                           ? STYLE_FAINT
                  : side_list->kind == SIDE_LIST_VARIABLES ? STYLE_TYPE
                                                           : STYLE_LOCATION,
                  item->columns[1], widths[1]);
    pen_put(pen, STYLE_PLAIN, "  ");
    pen_put_field(pen, item->is_faint ? STYLE_FAINT : STYLE_PLAIN, item->columns[2], pen_room(pen));
}

static void measure(const struct side_list *side_list, const GArray *shown, int room, int widths[2])
{
    for (guint i = 0; i < shown->len; i++) {
        const struct side_list_item *item = side_list_item_at(side_list, g_array_index(shown, uint32_t, i));
        if (side_list->kind != SIDE_LIST_VARIABLES || item->depth)
            widths[0] = MAX(widths[0], indent_of(side_list, item) + text_printable_width(item->columns[0]));
        widths[1] = MAX(widths[1], text_printable_width(item->columns[1]));
    }
    widths[1] = MIN(widths[1], room * 2 / 5);
    widths[0] = MIN(widths[0],
                    side_list->kind == SIDE_LIST_VARIABLES ? room / 3 : room - widths[1] - VALUE_WIDTH - 6);
}

static void draw(struct app *app, struct rect area)
{
    const struct side_list *side_list = shown_side_list(app);
    const char *rule = canvas_glyph(&app->canvas, "─", "-");
    struct pen title = pen_at(&app->canvas, rect_take_top(&area, 1), 0);
    pen_printf(&title, STYLE_FAINT, "%s ", rule);
    pen_put_short(&title, app->focus == FOCUS_SIDE_LIST ? STYLE_KEY : STYLE_STRONG,
                  side_list ? side_list->title : "reading debug information", pen_room(&title));
    pen_put(&title, STYLE_PLAIN, " ");
    pen_fill_to(&title, STYLE_FAINT, rule, title.end);
    if (!side_list)
        return;
    if (side_list->message) {
        struct pen pen = pen_at(&app->canvas, area, 0);
        pen_printf(&pen, STYLE_FAINT, " %s", side_list->message);
    }
    g_autoptr(GArray) shown = list_items(app, side_list);
    int widths[2] = {0};
    measure(side_list, shown, area.width, widths);
    struct scroller *items = &app->pane.items;
    scroller_fit(items, area.height, shown->len);
    for (uint32_t line = items->top; line < MIN(shown->len, items->top + (uint32_t)area.height); line++) {
        struct pen pen = pen_at(&app->canvas, area, (int)(line - items->top));
        if (line == items->cursor && app->focus == FOCUS_SIDE_LIST)
            pen_force(&pen, STYLE_SELECTED);
        draw_item(app, side_list, g_array_index(shown, uint32_t, line), widths, &pen);
    }
}

static void activate(struct app *app)
{
    const struct side_list *side_list = shown_side_list(app);
    g_autoptr(GArray) shown = list_items(app, side_list);
    if (app->pane.items.cursor >= shown->len)
        return;
    const uint32_t index = g_array_index(shown, uint32_t, app->pane.items.cursor);
    const struct side_list_item *item = side_list_item_at(side_list, index);
    if (item->destination.function.name)
        navigation_go_to(app, &item->destination, side_list->kind == SIDE_LIST_CALLS);
    else if (side_list->kind == SIDE_LIST_INSTANCES)
        app_say(app, "this copy has no samples, so there is no row to go to");
    else if (!has_details(side_list, index))
        app_say(app, "there is no more to show of this");
    else if (!g_hash_table_remove(app->pane.open_items, item->columns[0]))
        g_hash_table_add(app->pane.open_items, g_strdup(item->columns[0]));
}

static void move_cursor(struct app *app, enum motion motion)
{
    const struct side_list *side_list = shown_side_list(app);
    g_autoptr(GArray) shown = list_items(app, side_list);
    struct scroller *items = &app->pane.items;
    if (items->cursor >= shown->len)
        return;
    const bool is_sideways = motion == MOVE_LEFT || motion == MOVE_RIGHT;
    if (is_sideways &&
        is_open(app, side_list_item_at(side_list, g_array_index(shown, uint32_t, items->cursor))) ==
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

const struct view_operations side_list_view = {draw, move_cursor, activate, click,
                                               "open:open undo:close next-pane:tree"};
