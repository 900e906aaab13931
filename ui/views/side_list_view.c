/* The list beside the source: variables, what a line calls, or where the function was inlined. */
#include "analysis/names/short_name.h"
#include "base/text.h"
#include "ui/actions/navigation.h"
#include "ui/actions/source/source_pane.h"

enum { VALUE_WIDTH = 8, VARIABLE_DEPTH = 1 };

struct side_list_state {
    struct scroller items;
    enum side_list_kind kind; /* these two say which list `items` is in */
    uint32_t line;
    GHashTable *open_variables; /* their names; NULL at first */
};

static const struct side_list *shown_side_list(const struct model *model)
{
    return model->result && model->result->side_list &&
                   model->result->side_list->kind == model->request.pane.side_list
               ? model->result->side_list
               : NULL;
}

static bool has_details(const struct side_list *side_list, uint32_t index)
{
    return side_list_item_at(side_list, index)->depth == VARIABLE_DEPTH &&
           index + 1 < side_list->items->len &&
           side_list_item_at(side_list, index + 1)->depth > VARIABLE_DEPTH;
}

static bool is_open(const struct side_list_state *state, const struct side_list_item *item)
{
    return state->open_variables && g_hash_table_contains(state->open_variables, item->columns[0]);
}

static const char *function_of_scope(const struct side_list_item *scope)
{
    return scope->columns[0] + (g_str_has_prefix(scope->columns[0], BLOCK_PREFIX) ? strlen(BLOCK_PREFIX) : 0);
}

/* The indexes of the items that are not inside a closed variable. */
static GArray *list_items(const struct side_list_state *state, const struct side_list *side_list)
{
    GArray *shown = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    bool shows_details = false;
    const char *heading = NULL;
    for (uint32_t i = 0; side_list && i < side_list->items->len; i++) {
        const struct side_list_item *item = side_list_item_at(side_list, i);
        if (item->depth == VARIABLE_DEPTH)
            shows_details = is_open(state, item);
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

/* The caller frees it. */
static char *first_column(const struct side_list *side_list, const struct side_list_item *item)
{
    return side_list->kind == SIDE_LIST_VARIABLES ? g_strdup(item->columns[0]) : name_short(item->columns[0]);
}

static void draw_item(const struct side_list_state *state, const struct model *model,
                      const struct side_list *side_list, uint32_t index, const int widths[2], struct pen *pen)
{
    const struct side_list_item *item = side_list_item_at(side_list, index);
    /* What a line calls adds up to that line, so both are shares of the same. */
    struct scale scale = side_list->scale;
    if (side_list->kind == SIDE_LIST_CALLS && model_code(model) && !model->pane.shows_shares_of_whole)
        scale.whole[SIDE_NEW] = model_code(model)->whole[SIDE_NEW];
    if (side_list->kind != SIDE_LIST_VARIABLES)
        pen_printf(pen, heat_style(scale_percent(&scale, item->cost.total)), "%*s ", VALUE_WIDTH,
                   format_value(&scale, model->values, item->cost.total, SIDE_NEW).text);
    pen_put(pen, STYLE_PLAIN, " ");
    if (side_list->kind == SIDE_LIST_VARIABLES && item->depth == 0) {
        pen_put_field(pen, STYLE_STRONG, function_of_scope(item), pen_room(pen));
        return;
    }
    const char *marker = !has_details(side_list, index) ? ""
                         : is_open(state, item)         ? canvas_glyph(&model->canvas, "▾", "v")
                                                        : canvas_glyph(&model->canvas, "▸", ">");
    pen_put_field(pen, STYLE_FAINT, marker, indent_of(side_list, item));
    const int end = pen->x + widths[0] - indent_of(side_list, item);
    g_autofree char *name = first_column(side_list, item);
    (side_list->kind == SIDE_LIST_VARIABLES ? pen_put_short : pen_put_name)(
        pen, item->is_faint ? STYLE_FAINT : STYLE_PLAIN, name, end - pen->x);
    pen_fill_to(pen, STYLE_PLAIN, " ", end);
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
        g_autofree char *name = first_column(side_list, item);
        if (side_list->kind != SIDE_LIST_VARIABLES || item->depth)
            widths[0] = MAX(widths[0], indent_of(side_list, item) + text_printable_width(name));
        widths[1] = MAX(widths[1], text_printable_width(item->columns[1]));
    }
    widths[1] = MIN(widths[1], room * 2 / 5);
    widths[0] = MIN(widths[0],
                    side_list->kind == SIDE_LIST_VARIABLES ? room / 3 : room - widths[1] - VALUE_WIDTH - 6);
}

static void deinit(void *data)
{
    struct side_list_state *state = data;
    g_clear_pointer(&state->open_variables, g_hash_table_unref);
}

static void fit(void *data, struct model *model, struct rect area)
{
    struct side_list_state *state = data;
    struct pane_request *pane = &model->request.pane;
    pane->line = pane->side_list ? model->pane.lines.cursor : 0;
    if (pane->side_list != state->kind || (pane->side_list == SIDE_LIST_CALLS && pane->line != state->line))
        state->items = (struct scroller){0};
    state->kind = pane->side_list;
    state->line = pane->line;
    g_autoptr(GArray) shown = list_items(state, shown_side_list(model));
    if (shown->len)
        scroller_fit(&state->items, area.height - 1, shown->len);
}

static void draw(const void *data, const struct model *model, struct rect area)
{
    const struct side_list_state *state = data;
    const struct side_list *side_list = shown_side_list(model);
    const char *rule = canvas_glyph(&model->canvas, "─", "-");
    struct pen title = pen_at(&model->canvas, rect_take_top(&area, 1), 0);
    pen_printf(&title, STYLE_FAINT, "%s ", rule);
    pen_put_short(&title, model->focus == FOCUS_SIDE_LIST ? STYLE_KEY : STYLE_STRONG,
                  side_list ? side_list->title : "reading debug information", pen_room(&title));
    pen_put(&title, STYLE_PLAIN, " ");
    pen_fill_to(&title, STYLE_FAINT, rule, title.end);
    if (!side_list)
        return;
    if (side_list->message) {
        struct pen pen = pen_at(&model->canvas, area, 0);
        pen_printf(&pen, STYLE_FAINT, " %s", side_list->message);
    }
    g_autoptr(GArray) shown = list_items(state, side_list);
    int widths[2] = {0};
    measure(side_list, shown, area.width, widths);
    const struct scroller *items = &state->items;
    for (uint32_t line = items->top; line < MIN(shown->len, items->top + (uint32_t)area.height); line++) {
        struct pen pen = pen_at(&model->canvas, area, (int)(line - items->top));
        if (line == items->cursor && model->focus == FOCUS_SIDE_LIST)
            pen_force(&pen, STYLE_SELECTED);
        draw_item(state, model, side_list, g_array_index(shown, uint32_t, line), widths, &pen);
    }
}

static void toggle_variable(struct side_list_state *state, const char *name)
{
    if (!state->open_variables)
        state->open_variables = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    if (!g_hash_table_remove(state->open_variables, name))
        g_hash_table_add(state->open_variables, g_strdup(name));
}

static bool activate(void *data, struct model *model)
{
    struct side_list_state *state = data;
    const struct side_list *side_list = shown_side_list(model);
    g_autoptr(GArray) shown = list_items(state, side_list);
    if (state->items.cursor >= shown->len)
        return true;
    const uint32_t index = g_array_index(shown, uint32_t, state->items.cursor);
    const struct side_list_item *item = side_list_item_at(side_list, index);
    if (item->destination.function.name)
        navigation_go_to(model, &item->destination, side_list->kind == SIDE_LIST_CALLS);
    else if (side_list->kind == SIDE_LIST_INSTANCES)
        model_say(model, "this copy has no samples, so there is no row to go to");
    else if (!has_details(side_list, index))
        model_say(model, "there is no more to show of this");
    else
        toggle_variable(state, item->columns[0]);
    return true;
}

static void move_cursor(void *data, struct model *model, enum motion motion)
{
    struct side_list_state *state = data;
    const struct side_list *side_list = shown_side_list(model);
    g_autoptr(GArray) shown = list_items(state, side_list);
    struct scroller *items = &state->items;
    if (items->cursor >= shown->len)
        return;
    const bool is_sideways = motion == MOVE_LEFT || motion == MOVE_RIGHT;
    if (is_sideways &&
        is_open(state, side_list_item_at(side_list, g_array_index(shown, uint32_t, items->cursor))) ==
            (motion == MOVE_LEFT))
        activate(state, model);
    else
        scroller_move(items, motion, shown->len);
}

static void click(void *data, struct model *model, struct rect area G_GNUC_UNUSED, int x G_GNUC_UNUSED, int y)
{
    struct side_list_state *state = data;
    struct scroller *items = &state->items;
    if (y > 0 && items->top + (uint32_t)y - 1 == items->cursor)
        activate(state, model);
    else if (y > 0)
        items->cursor = items->top + (uint32_t)y - 1;
}

static const struct view_operations operations = {
    sizeof(struct side_list_state), deinit, .fit = fit, .draw = draw, .move = move_cursor, .click = click};

const struct view_class side_list_view = {
    .operations = &operations,
    .actions = (const struct view_action[]){{"open", activate}, SOURCE_PANE_SEARCH_ACTIONS, {0}},
    .hints = "open:open undo:close next-pane:tree",
};
