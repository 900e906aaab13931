#include "ui/views/row_table.h"

#include "analysis/rows/guides.h"
#include "base/text.h"
#include "ui/actions/search.h"

/* Optional columns are added while names keep the larger of these. */
enum { NARROWEST_NAME = 18, ROOMY_NAME = 36, ROOMY_NAME_PERCENT = 35 };
enum { BAR_WIDTH = 6 };

static bool has_files(const struct model *model)
{
    return model->result->snapshot->module_count > 1;
}

/* The width, or 0 if it and its gap are more than is left. */
static int take_if_spare(int *spare, int width)
{
    if (width + 2 > *spare)
        return 0;
    *spare -= width + 2;
    return width;
}

static int places_width(const struct row_table *table)
{
    return (table->location_width ? table->location_width + 2 : 0) +
           (table->module_width ? table->module_width + 2 : 0);
}

struct row_table row_table_plan(const struct model *model, int width, uint32_t indent_shift)
{
    const struct listing *listing = model_listing(model);
    const struct shape *shape = &listing->query.shape;
    struct row_table table = {
        model, listing, key_columns_choose(query_sort_keys(&listing->query)),
        columns_choose(&listing->scale, shape, (struct column_choices){.style = model->values}),
        .indent_shift = indent_shift};
    int used = 0;
    for (int i = 0; i < table.columns.count; i++) {
        used += table.columns.items[i].width + 2;
        if (i > 0 && used + NARROWEST_NAME > width)
            table.columns.count = i;
    }
    const bool has_modules = columns_have_module(model->result->snapshot, query_sort_keys(&listing->query));
    for (uint32_t i = 0; i < table.keys.count; i++)
        used += table.keys.items[i].width + 2;
    int spare = width - used - MAX(ROOMY_NAME, width * ROOMY_NAME_PERCENT / 100);
    table.module_width = has_modules ? take_if_spare(&spare, CLAMP(width / 8, 10, 24)) : 0;
    table.has_bar = take_if_spare(&spare, BAR_WIDTH - 2);
    table.location_width =
        has_files(model) || model->has_seen_location ? take_if_spare(&spare, CLAMP(width / 5, 20, 48)) : 0;
    table.name_width = MAX(width - used - (table.has_bar ? BAR_WIDTH : 0) - 1, 0);
    if (places_width(&table) + NARROWEST_NAME <= table.name_width)
        table.name_width -= places_width(&table);
    return table;
}

static enum style number_style(const struct row_table *table, enum column_kind kind, const struct row *row)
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
static void draw_numbers(const struct row_table *table, struct pen *pen, const struct row *row)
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

static void draw_keys(const struct row_table *table, struct pen *pen, const struct row *row)
{
    for (uint32_t i = 0; i < table->keys.count; i++) {
        const struct key_column *column = &table->keys.items[i];
        const char *text = !row ? column->title : row->values ? row->values[column->value].text : NULL;
        pen_put_field(pen, row ? STYLE_PLAIN : STYLE_FAINT, text ? text : "", column->width);
        pen_put(pen, STYLE_PLAIN, "  ");
    }
}

/* Takes the columns off the end of the pen's line. */
static void draw_places(const struct row_table *table, struct pen *pen, const struct row *row,
                        const char *location)
{
    struct pen tail = *pen;
    const int width = places_width(table);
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

static void draw_guides(const struct row_table *table, struct pen *pen, const struct row *row)
{
    const struct model *model = table->model;
    g_autofree bool *goes_on = g_new0(bool, (size_t)row->indent + 1);
    for (const struct row *above = row; above->indent > table->indent_shift;) {
        above = listing_row(table->listing, listing_row(table->listing, above->run_head)->parent);
        goes_on[above->indent] = !above->is_last;
    }
    g_autoptr(GString) guides =
        g_string_new(!table->indent_shift                ? ""
                     : row->indent < table->indent_shift ? canvas_glyph(&model->canvas, "«", "<")
                                                         : " ");
    guides_append(guides, guide_style(model->canvas.unicode), row, goes_on, table->indent_shift);
    /* A row far deeper than the cursor keeps room for its name. */
    const int room = MAX(pen_room(pen) - NARROWEST_NAME, 2);
    const glong length = g_utf8_strlen(guides->str, -1);
    pen_put(pen, STYLE_FAINT, g_utf8_offset_to_pointer(guides->str, MAX(length - room, 0)));
}

static enum style name_style(const struct model *model, const struct row *row)
{
    if (search_matches(model, row))
        return STYLE_MATCH;
    if (row->kind == ROW_MORE || row->kind == ROW_LINE)
        return row->kind == ROW_MORE ? STYLE_FAINT : STYLE_LOCATION;
    return row->is_inlined ? STYLE_INLINED : row->is_kernel ? STYLE_KERNEL : STYLE_PLAIN;
}

static void draw_name(const struct row_table *table, struct pen *pen, const struct row *row)
{
    const bool is_heading = shape_traits(&table->columns.shape)->roots == ROOTS_AROUND && row->depth == 0;
    const bool shows_place = row->place && row->kind != ROW_LINE && !table->location_width;
    g_autofree char *title = row_title(row, guide_style(table->model->canvas.unicode));
    g_autofree char *tags =
        g_strconcat(shows_place ? "  " : "", shows_place ? row->place : "",
                    row->is_inlined && row->kind != ROW_LINE ? "  inlined" : "",
                    row->is_pending ? "  (reading debug information)" : "", row->branches ? "  " : "",
                    row->branches ? row->branches->text : "", NULL);
    if (is_heading)
        pen_put(pen, STYLE_KEY, row->direction == TOWARD_CALLERS ? "Callers of " : "Callees of ");
    pen_put_short(pen, is_heading ? STYLE_STRONG : name_style(table->model, row), title,
                  MAX(pen_room(pen) - text_printable_width(tags), pen_room(pen) / 2));
    pen_put(pen, STYLE_FAINT, tags);
    pen_fill_to(pen, STYLE_PLAIN, " ", pen->end);
}

void row_table_draw_titles(const struct row_table *table, struct pen *pen)
{
    draw_numbers(table, pen, NULL);
    draw_keys(table, pen, NULL);
    draw_places(table, pen, NULL, "Hottest line");
    pen_printf(pen, STYLE_FAINT, "  %s", table->keys.name_title);
}

void row_table_draw_row(const struct row_table *table, struct pen *pen, uint32_t index)
{
    const struct row *row = listing_row(table->listing, index);
    draw_numbers(table, pen, row);
    draw_keys(table, pen, row);
    draw_places(table, pen, row, model_location(table->model, index));
    draw_guides(table, pen, row);
    draw_name(table, pen, row);
}
