/* The flame graph: each node is a box under its parent, as wide as its share. */
#include "ui/actions/search.h"
#include "ui/model/history.h"
#include "ui/views/breadcrumb.h"
#include "ui/views/row_label.h"

#include <math.h>

enum { NARROWEST_NAMED = 3, SHORTEST_TRUNK = 2, TRUNK_PERCENT = 90 };

struct flame_state {
    struct scroller lines;
    int columns;
    /* The first rows, each the only child in sight of the one before, share one line. They are rows 0 to
     * trunk_length - 1, and all under them ends before trunk_end. */
    uint32_t trunk_length;
    uint32_t trunk_end;
};

/* Columns from `left` up to `right`; none if the frame is too narrow to draw. */
struct box {
    int left;
    int right;
};

/* The part of the whole width that is zoomed into. */
struct window {
    double start;
    double width;
    int columns;
};

static struct window find_window(const struct flame_state *state, const struct model *model)
{
    const struct listing *listing = model_listing(model);
    const uint32_t zoomed = listing_find(listing, &model->request.position.zoom, NO_INDEX);
    const struct row *row = zoomed == NO_INDEX ? NULL : listing_row(listing, zoomed);
    return (struct window){row ? row->start : 0, row && row->width > 0 ? row->width : 1, state->columns};
}

static struct box box_of(const struct model *model, struct window window, uint32_t index)
{
    const struct row *row = listing_row(model_listing(model), index);
    const double left = (row->start - window.start) / window.width;
    const double right = left + row->width / window.width;
    struct box box = {(int)lround(CLAMP(left, 0, 1) * window.columns),
                      (int)lround(CLAMP(right, 0, 1) * window.columns)};
    if (box.left == box.right && node_path_has(&model->request.position.cursor.path, row->depth, row->path))
        box = (struct box){MIN(box.left, window.columns - 1), MIN(box.left + 1, window.columns)};
    return box;
}

static struct look look_of(const struct model *model, const struct row *row)
{
    const struct scale *scale = &model_listing(model)->scale;
    if (search_matches(model, row))
        return theme_look(model->canvas.theme, STYLE_MATCH, model->canvas.colours);
    if (!scale->compares && row->is_mine)
        return theme_my_flame_look(row->name, model->canvas.colours);
    if (!scale->compares)
        return theme_flame_look(row->module, row->name, row->is_kernel, model->canvas.colours);
    const bool is_noise = scale_is_noise(scale, row->cost.total);
    return theme_change_look(
        is_noise ? 0 : scale_change(scale, row->cost.total) / scale_weigh(scale, row->cost.total),
        model->canvas.colours);
}

static bool is_in_sight(struct box box)
{
    return box.right > box.left;
}

/* The last frame that does not branch keeps its own line, above its branches. */
static void find_trunk(struct flame_state *state, const struct model *model)
{
    const struct listing *listing = model_listing(model);
    const struct window window = find_window(state, model);
    uint32_t length = 0;
    while (length + 1 < listing->rows->len && listing_row(listing, length + 1)->parent == length &&
           listing_row(listing, length + 1)->width * 100 >=
               MIN(listing_row(listing, 0)->width, window.width) * TRUNK_PERCENT)
        length++;
    uint32_t end = length + 1;
    for (; end < listing->rows->len && listing_row(listing, end)->depth; end++)
        if (listing_row(listing, end)->parent < length && is_in_sight(box_of(model, window, end)))
            length = listing_row(listing, end)->parent;
    state->trunk_length = length >= SHORTEST_TRUNK ? length : 0;
    state->trunk_end = end;
}

static uint32_t line_of(const struct flame_state *state, const struct listing *listing, uint32_t index)
{
    const uint32_t depth = listing_row(listing, index)->depth;
    return state->trunk_length && index < state->trunk_end ? depth - MIN(depth, state->trunk_length - 1)
                                                           : depth;
}

static void draw_label(const struct model *model, const struct row *row, struct pen *pen)
{
    const struct scale *scale = &model_listing(model)->scale;
    if (scale->compares && !scale_is_noise(scale, row->cost.total))
        pen_put(pen, STYLE_PLAIN, scale_change(scale, row->cost.total) > 0 ? "+" : "-");
    if (pen_room(pen) >= NARROWEST_NAMED || pen_room(pen) >= row_label_width(model, row))
        row_label_draw(model, row, pen, STYLE_PLAIN, pen_room(pen));
    const char *tag = row->kind == ROW_LINE ? "" : row->is_inlined ? " (i)" : row->is_inferred ? " (+)" : "";
    if (pen_room(pen) >= (int)strlen(tag))
        pen_put(pen, STYLE_PLAIN, tag);
}

static void draw_rest_of_trunk(const struct flame_state *state, const struct model *model, uint32_t index,
                               struct pen *pen)
{
    const char *separator = canvas_glyph(&model->canvas, " › ", " > ");
    pen_force_look(pen, look_of(model, listing_row(model_listing(model), state->trunk_length - 1)));
    if (index + 2 < state->trunk_length)
        pen_printf(pen, STYLE_PLAIN, "%s%u more", separator, state->trunk_length - index - 2);
    pen_put(pen, STYLE_PLAIN, separator);
    row_label_draw(model, listing_row(model_listing(model), state->trunk_length - 1), pen, STYLE_PLAIN,
                   pen_room(pen));
}

static void draw_box(const struct flame_state *state, const struct model *model, struct rect area,
                     struct window window, uint32_t index)
{
    const struct row *row = listing_row(model_listing(model), index);
    const struct box box = box_of(model, window, index < state->trunk_length ? 0 : index);
    struct pen pen =
        pen_at(&model->canvas, (struct rect){area.x + box.left, area.y, box.right - box.left, area.height},
               (int)line_of(state, model_listing(model), index) - (int)state->lines.top);
    if (!pen_room(&pen))
        return;
    if (index == model_row_index(model))
        pen_force(&pen, model->focus == FOCUS_VIEW ? STYLE_SELECTED : STYLE_RESTING);
    else
        pen_force_look(&pen, look_of(model, row));
    pen_put(&pen, STYLE_PLAIN, canvas_glyph(&model->canvas, "▏", "|"));
    if (index < state->trunk_length)
        breadcrumb_draw(model, row, &pen);
    else
        draw_label(model, row, &pen);
    if (index + 1 < state->trunk_length)
        draw_rest_of_trunk(state, model, index, &pen);
    pen_fill_to(&pen, STYLE_PLAIN, " ", pen.end);
}

static void draw_caption(const struct model *model, struct pen *pen)
{
    const struct row *row = model_row(model);
    const struct scale *scale = &model_listing(model)->scale;
    if (!row)
        return;
    const struct number_text self = format_value(scale, model->values, row->cost.self, SIDE_NEW);
    if (scale->compares)
        pen_printf(pen, STYLE_PLAIN, " old %s  new %s  change %s  ",
                   format_value(scale, model->values, row->cost.total, SIDE_BASE).text,
                   format_value(scale, model->values, row->cost.total, SIDE_NEW).text,
                   format_change(scale, model->values, row->cost.total).text);
    else
        pen_printf(pen, STYLE_PLAIN, " total %s  self %s  ",
                   format_value(scale, model->values, row->cost.total, SIDE_NEW).text,
                   self.text[0] ? self.text : "0");
    row_label_draw(model, row, pen, STYLE_STRONG, pen_room(pen));
    pen_printf(pen, STYLE_FAINT, "%s%s  %s",
               row->is_inlined    ? "  inlined"
               : row->is_inferred ? "  inferred"
                                  : "",
               row->is_pending ? "  (reading debug information)" : "",
               model->result->snapshot->module_count > 1 ? row->module : "");
}

static void fit(void *data, struct model *model, struct rect area)
{
    struct flame_state *state = data;
    const struct listing *listing = model_listing(model);
    state->columns = area.width;
    state->trunk_length = 0;
    if (!area.height || !model_row(model))
        return;
    find_trunk(state, model);
    uint32_t count = 0;
    for (uint32_t i = 0; i < listing->rows->len; i++)
        count = MAX(count, line_of(state, listing, i) + 1);
    state->lines.cursor = line_of(state, listing, model_row_index(model));
    scroller_fit(&state->lines, area.height - (area.height > 1), count);
}

static void draw(const void *data, const struct model *model, struct rect area)
{
    const struct flame_state *state = data;
    const struct listing *listing = model_listing(model);
    const struct window window = find_window(state, model);
    struct pen caption = pen_at(&model->canvas, rect_take_bottom(&area, area.height > 1), 0);
    for (uint32_t i = MAX(state->trunk_length, 1) - 1; i < listing->rows->len; i++)
        draw_box(state, model, area, window, i);
    /* A frame that is in sight only because it is selected lies under its neighbour. */
    if (model_row(model))
        draw_box(state, model, area, window, model_row_index(model));
    draw_caption(model, &caption);
}

static uint32_t find_neighbour(const struct flame_state *state, const struct model *model, int step)
{
    const struct listing *listing = model_listing(model);
    const struct window window = find_window(state, model);
    for (uint32_t i = model_row_index(model) + (uint32_t)step; i < listing->rows->len; i += (uint32_t)step) {
        const struct box box = box_of(model, window, i);
        if (line_of(state, listing, i) == state->lines.cursor && is_in_sight(box) &&
            i + 1 >= state->trunk_length &&
            (i >= state->trunk_length || model_row_index(model) >= state->trunk_length))
            return i;
    }
    return NO_INDEX;
}

/* Down is to the heaviest child, which is the next row. */
static void climb(struct model *model, bool goes_down, uint32_t steps)
{
    const struct listing *listing = model_listing(model);
    uint32_t index = model_row_index(model);
    for (; steps; steps--) {
        const uint32_t next = goes_down ? index + 1 : listing_row(listing, index)->parent;
        if (next >= listing->rows->len || (goes_down && listing_row(listing, next)->parent != index))
            break;
        index = next;
    }
    if (goes_down && index == model_row_index(model) && model_row(model)->can_open)
        model_say(model, "what is below is too narrow to draw; zoom in to see it");
    model_select_row(model, index);
    /* Going above the zoomed frame widens the view. */
    if (model->request.position.zoom.length > model_cursor(model)->path.length)
        model->request.position.zoom.length = model_cursor(model)->path.length;
}

static void move_cursor(void *data, struct model *model, enum motion motion)
{
    const struct flame_state *state = data;
    if (!model_row(model))
        return;
    if (motion == MOVE_DOWN && model_row_index(model) < state->trunk_length)
        model_select_row(model, state->trunk_length);
    else if (motion == MOVE_LEFT || motion == MOVE_RIGHT)
        model_select_row(model, find_neighbour(state, model, motion == MOVE_RIGHT ? 1 : -1));
    else
        climb(model, motion == MOVE_DOWN || motion == MOVE_PAGE_DOWN || motion == MOVE_LAST,
              motion <= MOVE_DOWN        ? 1
              : motion <= MOVE_PAGE_DOWN ? state->lines.height
                                         : UINT32_MAX);
}

static bool zoom(void *state G_GNUC_UNUSED, struct model *model)
{
    if (!model_row(model))
        return true;
    model_pin_cursor(model);
    history_before_jump(model);
    const bool is_zoomed_here =
        node_path_equal(&model->request.position.zoom, &model->request.position.cursor.path);
    node_path_deinit(&model->request.position.zoom);
    if (!is_zoomed_here)
        node_path_copy(&model->request.position.zoom, &model->request.position.cursor.path);
    return true;
}

static void click(void *data, struct model *model, struct rect area G_GNUC_UNUSED, int x, int y)
{
    struct flame_state *state = data;
    const struct listing *listing = model_listing(model);
    const struct window window = listing ? find_window(state, model) : (struct window){0};
    for (uint32_t i = MAX(state->trunk_length, 1) - 1;
         listing && (uint32_t)y < state->lines.height && i < listing->rows->len; i++) {
        const struct box box = box_of(model, window, i);
        if (line_of(state, listing, i) != state->lines.top + (uint32_t)y || x < box.left || x >= box.right)
            continue;
        if (i == model_row_index(model))
            zoom(state, model);
        else
            model_select_row(model, i);
        return;
    }
}

static bool invert(void *state G_GNUC_UNUSED, struct model *model)
{
    model_pin_cursor(model);
    model->request.query.shape.inverted ^= true;
    node_path_deinit(&model->request.position.zoom);
    return true;
}

static void describe(const struct shape *shape, GString *text)
{
    g_string_append(text, shape->inverted ? " inverted " : "");
}

static const struct view_operations operations = {sizeof(struct flame_state), .fit = fit, .draw = draw,
                                                  .move = move_cursor, .click = click};

const struct view_class flame_view = {
    .operations = &operations,
    .actions = (const struct view_action[]){{"open", zoom}, {"order", invert}, {0}},
    .hints = "open:zoom undo:back order:invert inlines:inlines source:source search:search focus:focus",
    .view = VIEW_FLAME,
    .title = "Flame",
    .noun = "flame graph",
    .describe = describe,
};
