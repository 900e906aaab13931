#include "ui/views/rows_view.h"

#include "analysis/names/short_name.h"
#include "base/text.h"
#include "ui/actions/arranging.h"
#include "ui/actions/folding.h"
#include "ui/views/breadcrumb.h"
#include "ui/views/row_table.h"

struct rows_state {
    struct scroller rows;
    struct listing *measured; /* held, so that no other can take its address */
    struct row_extent extent;
    uint32_t indent_shift; /* levels of the tree that have scrolled off to the left */
};

struct parts {
    struct rect titles;
    struct rect rows;
    struct rect breadcrumb;
};

static struct parts divide(struct rect area)
{
    struct parts parts = {.titles = rect_take_top(&area, area.height > 2)};
    parts.breadcrumb = rect_take_bottom(&area, area.height > 6);
    parts.rows = area;
    return parts;
}

static void deinit(void *data)
{
    listing_release(((struct rows_state *)data)->measured);
}

static void follow(void *data, struct model *model, struct arrival arrival)
{
    struct rows_state *state = data;
    /* The rows on the way down are what the user wants to see, so that jump scrolls no more than it must. */
    if (arrival.has_current_rows && arrival.jump != CURSOR_TO_HOTTEST_LEAF)
        scroller_follow(&state->rows, model_row_index(model));
}

/* The indentation scrolls in steps, so that the cursor's name always has most of the room. */
static void shift_indent(struct rows_state *state, const struct row *row, const struct row_table *table)
{
    const uint32_t levels = (uint32_t)MAX(table->name_width / 4 / table->level_width, 2);
    if (row->indent < state->indent_shift + 1 || row->indent > state->indent_shift + levels)
        state->indent_shift = row->indent <= levels ? 0 : row->indent - levels / 2;
}

static void fit(void *data, struct model *model, struct rect area)
{
    struct rows_state *state = data;
    state->rows.cursor = model_row_index(model);
    if (area.height)
        scroller_fit(&state->rows, divide(area).rows.height,
                     model_listing(model) ? model_listing(model)->rows->len : 0);
    if (model_listing(model) != state->measured) {
        listing_release(state->measured);
        state->measured = listing_retain(model->result->listing);
        state->extent = state->measured ? row_extent_measure(state->measured) : (struct row_extent){0};
    }
    if (area.height && model_row(model)) {
        const struct row_table table = row_table_plan(model, state->extent, area.width);
        shift_indent(state, model_row(model), &table);
    }
    model->request.viewport.wants_locations = true;
    model->request.viewport.rows_above_cursor = scroller_line(&state->rows);
}

/* What the cursor's row has no column for. The caller frees it. */
static char *describe_row(const struct row_table *table, const struct row *row, int room)
{
    const struct model *model = table->model;
    const struct my_nearest_line *nearest = &model->result->nearest_line;
    const char *ellipsis = canvas_glyph(&model->canvas, "…", "..");
    if (row->line)
        return row_table_spent_in(model, row, room - 3);
    if (!nearest->place || nearest->row_path != row->path)
        return g_strdup(table->location_width && !table->is_of_lines
                            ? ""
                            : row_table_location(model, model_row_index(model)));
    g_autofree char *printable = text_printable(nearest->function);
    g_autofree char *function = name_fit(printable, room / 3, ellipsis);
    g_autofree char *share =
        nearest->percent < 99.5 ? g_strdup_printf("%.0f%% ", nearest->percent) : g_strdup("");
    return g_strdup_printf("%sfrom your %s%s%s", share, nearest->place, nearest->place[0] ? " in " : "",
                           function);
}

static void draw_breadcrumb(const struct row_table *table, const struct model *model, struct rect line)
{
    struct pen pen = pen_at(&model->canvas, line, 0);
    const struct row *row = model_row(model);
    if (!row)
        return;
    pen_put(&pen, STYLE_PLAIN, " ");
    const int room = pen_room(&pen) * 2 / 3;
    g_autofree char *aside = describe_row(table, row, room);
    g_autofree char *spaced = g_strdup_printf("  %s ", aside);
    if (text_printable_width(spaced) <= room)
        pen_put_last(&pen, STYLE_LOCATION, spaced);
    breadcrumb_draw(model, row, &pen);
}

static void draw(const void *data, const struct model *model, struct rect area)
{
    const struct rows_state *state = data;
    struct row_table table = row_table_plan(model, state->extent, area.width);
    table.indent_shift = state->indent_shift;
    const struct parts parts = divide(area);
    struct pen titles = pen_at(&model->canvas, parts.titles, 0);
    row_table_draw_titles(&table, &titles);
    const uint32_t top = state->rows.top;
    for (uint32_t index = top; index < MIN(table.listing->rows->len, top + state->rows.height); index++) {
        struct pen pen = pen_at(&model->canvas, parts.rows, (int)(index - top));
        if (index == model_row_index(model))
            pen_force(&pen, model->focus == FOCUS_VIEW ? STYLE_SELECTED : STYLE_RESTING);
        row_table_draw_row(&table, &pen, index);
    }
    draw_breadcrumb(&table, model, parts.breadcrumb);
}

static void move_cursor(void *data, struct model *model, enum motion motion)
{
    struct rows_state *state = data;
    if (motion == MOVE_RIGHT) {
        folding_go_in(model);
    } else if (motion == MOVE_LEFT) {
        folding_go_out(model);
    } else if (model_listing(model)) {
        scroller_move(&state->rows, motion, model_listing(model)->rows->len);
        model_select_row(model, state->rows.cursor);
    }
}

static void click(void *data, struct model *model, struct rect area, int x, int y)
{
    const struct rows_state *state = data;
    const int line = y - divide(area).titles.height;
    if (line < 0 && model_listing(model)) {
        const struct row_table table = row_table_plan(model, state->extent, area.width);
        if (row_table_column_at(&table, x))
            arranging_order_by(model, row_table_column_at(&table, x));
    }
    if (line < 0 || (uint32_t)line >= state->rows.height)
        return;
    if (state->rows.top + (uint32_t)line == model_row_index(model))
        folding_toggle(model);
    else
        model_select_row(model, state->rows.top + (uint32_t)line);
}

const struct view_operations rows_view_operations = {
    sizeof(struct rows_state), deinit,        .follow = follow, .fit = fit, .draw = draw,
    .move = move_cursor,       .click = click};
