#include "analysis/rows/columns.h"
#include "analysis/rows/guides.h"
#include "base/text.h"
#include "ui/actions/folding.h"
#include "ui/actions/navigation.h"
#include "ui/actions/search.h"
#include "ui/views/breadcrumb.h"

/* Optional columns are added while names keep the larger of these. */
enum { NARROWEST_NAME = 18, ROOMY_NAME = 36, ROOMY_NAME_PERCENT = 35 };
enum { BAR_WIDTH = 6 };

struct table {
    const struct app *app;
    const struct listing *listing;
    struct key_columns keys;
    struct columns columns;
    bool has_bar;
    int module_width; /* 0 for a column that is left out */
    int location_width;
};

static bool has_files(const struct app *app)
{
    return app->result->snapshot->module_count > 1;
}

/* The width, or 0 if it and its gap are more than is left. */
static int take_if_spare(int *spare, int width)
{
    if (width + 2 > *spare)
        return 0;
    *spare -= width + 2;
    return width;
}

static struct table plan_table(const struct app *app, int width)
{
    const struct listing *listing = app_listing(app);
    const struct shape *shape = &listing->query.shape;
    struct table table = {
        app, listing, key_columns_choose(query_sort_keys(&listing->query)),
        columns_choose(&listing->scale, shape, (struct column_choices){.style = app->values}),
        .has_bar = false};
    int used = 0;
    for (int i = 0; i < table.columns.count; i++) {
        used += table.columns.items[i].width + 2;
        if (i > 0 && used + NARROWEST_NAME > width)
            table.columns.count = i;
    }
    const bool has_modules = columns_have_module(app->result->snapshot, query_sort_keys(&listing->query));
    for (uint32_t i = 0; i < table.keys.count; i++)
        used += table.keys.items[i].width + 2;
    int spare = width - used - MAX(ROOMY_NAME, width * ROOMY_NAME_PERCENT / 100);
    table.module_width = has_modules ? take_if_spare(&spare, CLAMP(width / 8, 10, 24)) : 0;
    table.has_bar = take_if_spare(&spare, BAR_WIDTH - 2);
    table.location_width =
        has_files(app) || app->has_seen_location ? take_if_spare(&spare, CLAMP(width / 5, 20, 48)) : 0;
    return table;
}

static enum style number_style(const struct table *table, enum column_kind kind, const struct row *row)
{
    const struct scale *scale = &table->listing->scale;
    const struct tally *measure = row_measure(row, &table->columns.shape);
    if (row->kind == ROW_MORE)
        return STYLE_FAINT;
    if (kind == COLUMN_CHANGE)
        return scale_is_noise(scale, measure)     ? STYLE_FAINT
               : scale_change(scale, measure) > 0 ? STYLE_GROWN
                                                  : STYLE_SHRUNK;
    return kind == COLUMN_SELF && (row->direction == TOWARD_CALLEES || row->kind == ROW_HOTSPOT)
               ? heat_style(scale_percent(scale, row->cost.self))
               : STYLE_PLAIN;
}

/* Without a row, these three draw the titles. */
static void draw_numbers(const struct table *table, struct pen *pen, const struct row *row)
{
    for (int i = 0; i < table->columns.count; i++) {
        const struct number_column *column = &table->columns.items[i];
        if (row)
            pen_printf(pen, number_style(table, column->kind, row), " %*s ", column->width,
                       columns_format(&table->columns, column->kind, row).text);
        else
            pen_printf(pen, STYLE_FAINT, " %*s ", column->width, column->title);
        if (i == 0 && table->has_bar)
            pen_put_bar(pen, row && row->kind != ROW_MORE ? STYLE_BAR : STYLE_FAINT,
                        row ? row->percent / 100 : 0, BAR_WIDTH);
    }
    pen_put(pen, STYLE_PLAIN, " ");
}

static void draw_keys(const struct table *table, struct pen *pen, const struct row *row)
{
    for (uint32_t i = 0; i < table->keys.count; i++) {
        const struct key_column *column = &table->keys.items[i];
        const char *text = !row ? column->title : row->values ? row->values[column->value].text : NULL;
        pen_put_field(pen, row ? STYLE_PLAIN : STYLE_FAINT, text ? text : "", column->width);
        pen_put(pen, STYLE_PLAIN, "  ");
    }
}

/* Takes the columns off the end of the pen's line. */
static void draw_places(const struct table *table, struct pen *pen, const struct row *row,
                        const char *location)
{
    struct pen tail = *pen;
    const int width = (table->location_width ? table->location_width + 2 : 0) +
                      (table->module_width ? table->module_width + 2 : 0);
    if (width + NARROWEST_NAME > pen_room(pen))
        return;
    tail.x = pen->end -= width;
    if (table->location_width) {
        pen_put(&tail, STYLE_PLAIN, "  ");
        pen_put_field(&tail, row ? STYLE_LOCATION : STYLE_FAINT, location ? location : "",
                      table->location_width);
    }
    const bool names_module = row && row->module && row->kind != ROW_LINE && !row->is_inlined;
    pen_put(&tail, STYLE_PLAIN, "  ");
    pen_put_field(&tail, STYLE_FAINT, !row ? "Module" : names_module ? row->module : "", table->module_width);
}

static void draw_guides(const struct table *table, struct pen *pen, const struct row *row)
{
    const struct app *app = table->app;
    g_autofree bool *goes_on = g_new0(bool, (size_t)row->indent + 1);
    for (const struct row *above = row; above->indent > app->indent_shift;) {
        above = listing_row(table->listing, listing_row(table->listing, above->run_head)->parent);
        goes_on[above->indent] = !above->is_last;
    }
    g_autoptr(GString) guides =
        g_string_new(!app->indent_shift                ? ""
                     : row->indent < app->indent_shift ? canvas_glyph(&app->canvas, "«", "<")
                                                       : " ");
    guides_append(guides, guide_style(app->canvas.unicode), row, goes_on, app->indent_shift);
    /* A row far deeper than the cursor keeps room for its name. */
    const int room = MAX(pen_room(pen) - NARROWEST_NAME, 2);
    const glong length = g_utf8_strlen(guides->str, -1);
    pen_put(pen, STYLE_FAINT, g_utf8_offset_to_pointer(guides->str, MAX(length - room, 0)));
}

static enum style name_style(const struct app *app, const struct row *row)
{
    if (search_matches(app, row))
        return STYLE_MATCH;
    if (row->kind == ROW_MORE || row->kind == ROW_LINE)
        return row->kind == ROW_MORE ? STYLE_FAINT : STYLE_LOCATION;
    return row->is_inlined ? STYLE_INLINED : row->is_kernel ? STYLE_KERNEL : STYLE_PLAIN;
}

static void draw_name(const struct table *table, struct pen *pen, const struct row *row)
{
    const bool is_heading = table->columns.shape.view == VIEW_AROUND && row->depth == 0;
    const bool shows_place = row->place && row->kind != ROW_LINE && !table->location_width;
    g_autofree char *title = row_title(row, guide_style(table->app->canvas.unicode));
    g_autofree char *tags =
        g_strconcat(shows_place ? "  " : "", shows_place ? row->place : "",
                    row->is_inlined && row->kind != ROW_LINE ? "  inlined" : "",
                    row->is_pending ? "  (reading debug information)" : "", row->branches ? "  " : "",
                    row->branches ? row->branches->text : "", NULL);
    if (is_heading)
        pen_put(pen, STYLE_KEY, row->direction == TOWARD_CALLERS ? "Callers of " : "Callees of ");
    pen_put_short(pen, is_heading ? STYLE_STRONG : name_style(table->app, row), title,
                  MAX(pen_room(pen) - text_printable_width(tags), pen_room(pen) / 2));
    pen_put(pen, STYLE_FAINT, tags);
    pen_fill_to(pen, STYLE_PLAIN, " ", pen->end);
}

/* The indentation scrolls in steps, so that the cursor's name always has most of the room. */
static void shift_indent(struct app *app, int width)
{
    const struct row *row = app_row(app);
    const uint32_t levels = (uint32_t)MAX(width / 4, 2);
    if (row && (row->indent < app->indent_shift + 1 || row->indent > app->indent_shift + levels))
        app->indent_shift = row->indent <= levels ? 0 : row->indent - levels / 2;
}

static void draw(struct app *app, struct rect area)
{
    const struct listing *listing = app_listing(app);
    const struct table table = plan_table(app, area.width);
    struct pen titles = pen_at(&app->canvas, rect_take_top(&area, area.height > 2), 0);
    struct pen node_path = pen_at(&app->canvas, rect_take_bottom(&area, area.height > 6), 0);
    draw_numbers(&table, &titles, NULL);
    draw_keys(&table, &titles, NULL);
    draw_places(&table, &titles, NULL, "Hottest line");
    shift_indent(app, pen_room(&titles));
    pen_printf(&titles, STYLE_FAINT, "  %s", table.keys.name_title);

    scroller_fit(&app->rows, area.height, listing->rows->len);
    for (uint32_t index = app->rows.top;
         index < MIN(listing->rows->len, app->rows.top + (uint32_t)area.height); index++) {
        const struct row *row = listing_row(listing, index);
        const char *location = row_location(app, index);
        struct pen pen = pen_at(&app->canvas, area, (int)(index - app->rows.top));
        if (index == app->rows.cursor)
            pen_force(&pen, app->focus == FOCUS_VIEW ? STYLE_SELECTED : STYLE_RESTING);
        app->has_seen_location |= location && location[0];
        draw_numbers(&table, &pen, row);
        draw_keys(&table, &pen, row);
        draw_places(&table, &pen, row, location);
        draw_guides(&table, &pen, row);
        draw_name(&table, &pen, row);
    }
    const char *location = row_location(app, app->rows.cursor);
    pen_put(&node_path, STYLE_PLAIN, " ");
    if (location && !table.location_width && text_printable_width(location) < pen_room(&node_path) / 2) {
        g_autofree char *spaced = g_strdup_printf("  %s ", location);
        pen_put_last(&node_path, STYLE_LOCATION, spaced);
    }
    breadcrumb_draw(app, &node_path);
}

static void move_cursor(struct app *app, enum motion motion)
{
    if (motion == MOVE_RIGHT) {
        folding_go_in(app);
    } else if (motion == MOVE_LEFT) {
        folding_go_out(app);
    } else if (app_listing(app)) {
        scroller_move(&app->rows, motion, app_listing(app)->rows->len);
        app_select_row(app, app->rows.cursor);
    }
}

static void activate(struct app *app)
{
    const struct row *row = app_row(app);
    if (row && app->request.query.shape.view == VIEW_AROUND && row->depth > 0 && row->kind == ROW_FRAME)
        navigation_go_around(app);
    else
        folding_toggle(app);
}

static void click(struct app *app, int x G_GNUC_UNUSED, int y)
{
    const int line = y - (app->layout.view.height > 2);
    if (line < 0 || (uint32_t)line >= app->rows.height)
        return;
    if (app->rows.top + (uint32_t)line == app->rows.cursor)
        folding_toggle(app);
    else
        app_select_row(app, app->rows.top + (uint32_t)line);
}

const struct view_operations rows_view = {
    draw, move_cursor, activate, click,
    "open:open inlines:inlines source:source search:search around:callers undo:back lines:lines focus:focus"};
