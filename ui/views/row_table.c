#include "ui/views/row_table.h"

#include "analysis/rows/guides.h"
#include "analysis/summary/findings_text.h"
#include "base/text.h"
#include "ui/actions/arranging.h"
#include "ui/views/row_label.h"

enum { NARROWEST_CALLEE = 8 };

static enum style number_style(const struct row_table *table, const struct number_column *column,
                               const struct row *row)
{
    const enum column_kind kind = column->kind;
    const struct scale *scale = &table->listing->scale;
    const struct tally *measure = row_measure(row, &table->columns.shape);
    if (row->kind == ROW_MORE || column_is_uncertain(&table->columns, column, row))
        return STYLE_FAINT;
    if (kind == COLUMN_CHANGE)
        return scale_is_noise(scale, measure)     ? STYLE_FAINT
               : scale_change(scale, measure) > 0 ? STYLE_GROWN
                                                  : STYLE_SHRUNK;
    return kind == COLUMN_SELF && (row->direction == TOWARD_CALLEES || row->kind == ROW_HOTSPOT)
               ? heat_style(scale_percent(scale, row->cost.self))
               : STYLE_PLAIN;
}

/* Under a hotspot, a caller's self is only the stacks that end there, which would read as its own time. */
static bool hides_self(const struct row_table *table, const struct row *row)
{
    return query_sort_keys(&table->listing->query) && row->depth && row->direction == TOWARD_CALLERS;
}

static void draw_title(const struct row_table *table, struct pen *pen, const struct number_column *column)
{
    const int end = pen->x + 1 + column->width;
    const char *modifiers =
        text_printable_width(column->title) > column->width ? strrchr(column->title, ':') : NULL;
    /* Of `cycles:pp` the name says most, and of `sched:sched_switch` the end. */
    g_autofree char *title = !modifiers ? g_strdup(column->title)
                             : strlen(modifiers) > sizeof ":uppp"
                                 ? g_strdup(modifiers + 1)
                                 : g_strndup(column->title, (gsize)(modifiers - column->title));
    pen_fill_to(pen, STYLE_PLAIN, " ", end - MIN(text_printable_width(title), column->width));
    pen_put_short(pen, arranging_is_ordered_by(column, &table->columns.shape) ? STYLE_STRONG : STYLE_FAINT,
                  title, column->width);
    pen_fill_to(pen, STYLE_PLAIN, " ", end + 1);
}

/* Without a row, these draw the titles. */
static void draw_numbers(const struct row_table *table, struct pen *pen, const struct row *row)
{
    for (int i = 0; i < table->columns.count; i++) {
        const struct number_column *column = &table->columns.items[i];
        if (!row)
            draw_title(table, pen, column);
        else if (column->kind == COLUMN_SELF && hides_self(table, row))
            pen_printf(pen, STYLE_PLAIN, " %*s ", column->width, "");
        else
            pen_printf(pen, number_style(table, column, row), " %*s ", column->width,
                       column_format(&table->columns, column, row).text);
        if (i == 0 && table->has_bar)
            pen_put_bar(pen, STYLE_BAR,
                        row && !(table->has_shares_in_tree && row->depth) ? row->percent / 100 : 0,
                        BAR_WIDTH);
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

/* Takes a column off the end of the pen's line, clears it, and returns a pen for it. */
static struct pen take_last_column(struct pen *pen, int width)
{
    struct pen tail = *pen;
    tail.x = pen->end -= width ? width + GAP : 0;
    struct pen blank = tail;
    pen_fill_to(&blank, STYLE_PLAIN, " ", blank.end);
    tail.x += GAP;
    return tail;
}

static void draw_last_column(struct pen *pen, enum style style, const char *text, int width)
{
    struct pen tail = take_last_column(pen, width);
    pen_put_short(&tail, style, text, width);
}

/* Where room is short, `libstdc++.so.6.0.30` is `libstdc++`. The caller frees it. */
static char *module_text(const struct row *row, int width)
{
    if (!row->module || row->kind == ROW_LINE)
        return g_strdup("");
    if (row->is_inlined)
        return g_strdup("inlined");
    if (g_str_has_prefix(row->module, "[kernel."))
        return g_strdup("[kernel]");
    const char *suffix = text_printable_width(row->module) > width ? strstr(row->module, ".so") : NULL;
    return suffix && suffix > row->module ? g_strndup(row->module, (gsize)(suffix - row->module))
                                          : g_strdup(row->module);
}

/* Code without lines is located as `function+0x1c`, and the row has the name already. */
const char *row_table_location(const struct model *model, uint32_t index)
{
    const struct row *row = listing_row(model_listing(model), index);
    const char *location = model_location(model, index);
    const size_t length = strlen(row->name);
    if (!location || g_str_equal(location, row->name))
        return "";
    return strncmp(location, row->name, length) == 0 && location[length] == '+' ? location + length
                                                                                : location;
}

static void draw_guides(const struct row_table *table, struct pen *pen, const struct row *row)
{
    const struct canvas *canvas = &table->model->canvas;
    const uint32_t shift = table->indent_shift;
    g_autofree bool *goes_on = g_new0(bool, (size_t)row->indent + 1);
    for (const struct row *above = row; above->indent > shift;) {
        above = listing_row(table->listing, listing_row(table->listing, above->run_head)->parent);
        goes_on[above->indent] = !above->is_last;
    }
    g_autoptr(GString) wide = g_string_new(NULL);
    guides_append(wide, guide_style(canvas->unicode), row, goes_on, shift);
    g_autoptr(GString) guides = g_string_new(!shift                ? ""
                                             : row->indent < shift ? canvas_glyph(canvas, "«", "<")
                                                                   : " ");
    /* Each level is a piece of two characters, of which the first says all. */
    const char *at = wide->str;
    for (uint32_t level = MAX(shift, 1); table->level_width == 1 && level <= row->indent; level++) {
        g_string_append_unichar(guides, g_utf8_get_char(at));
        at = g_utf8_offset_to_pointer(at, 2);
    }
    g_string_append(guides, at);
    /* A row far deeper than the cursor keeps room for its name. */
    const int room = MAX(pen_room(pen) - MAX(NARROWEST_NAME, table->name_width / 2), 2);
    const glong length = g_utf8_strlen(guides->str, -1);
    pen_put(pen, STYLE_FAINT, g_utf8_offset_to_pointer(guides->str, MAX(length - room, 0)));
}

/* What follows the name. The caller frees it. */
static char *tags_of(const struct row_table *table, const struct row *row, bool is_brief)
{
    GString *tags = g_string_new(NULL);
    if (row->place && row->kind != ROW_LINE && !table->location_width)
        g_string_append_printf(tags, "  %s", row->place);
    if (row->is_inlined && row->kind != ROW_LINE && !table->module_width)
        g_string_append(tags, is_brief ? " (i)" : "  inlined");
    if (row->is_inferred && row->kind != ROW_LINE)
        g_string_append(tags, is_brief ? " (+)" : "  inferred");
    if (row->is_pending)
        g_string_append(tags, "  (reading debug information)");
    if (row->branches)
        g_string_append_printf(tags, "  %s", row->branches->text);
    return g_string_free(tags, FALSE);
}

static void draw_name(const struct row_table *table, struct pen *pen, const struct row *row)
{
    const struct model *model = table->model;
    const bool is_heading = shape_traits(&table->columns.shape)->roots == ROOTS_AROUND && row->depth == 0;
    if (is_heading)
        pen_put(pen, STYLE_KEY, row->direction == TOWARD_CALLERS ? "Callers of " : "Callees of ");
    if (table->has_shares_in_tree && row->depth && !row->continues_run)
        pen_printf(pen, STYLE_BAR, "%s ", format_percent(row->percent).text);
    g_autofree char *in_words = tags_of(table, row, false);
    g_autofree char *tags =
        tags_of(table, row, row_label_width(model, row) + text_printable_width(in_words) > pen_room(pen));
    row_label_draw(model, row, pen, is_heading ? STYLE_STRONG : row_label_style(model, row),
                   MAX(pen_room(pen) - text_printable_width(tags), pen_room(pen) / 2));
    pen_put(pen, STYLE_FAINT, tags);
    pen_fill_to(pen, STYLE_PLAIN, " ", pen->end);
}

char *row_table_spent_in(const struct model *model, const struct row *row, int width)
{
    const char *ellipsis = canvas_glyph(&model->canvas, "…", "..");
    struct line_costs costs = *row->line;
    costs.callee = NULL;
    g_autofree char *category = line_costs_describe(&costs, 0, ellipsis);
    const int room = width - (int)strlen(" 100%") - (category[0] ? text_printable_width(category) + GAP : 0);
    return room < NARROWEST_CALLEE ? g_steal_pointer(&category)
                                   : line_costs_describe(row->line, room, ellipsis);
}

/* A top row of the lines view: the line and its text, its function, and where its cost goes. */
static void draw_line_row(const struct row_table *table, struct pen *pen, uint32_t index)
{
    const struct model *model = table->model;
    const struct row *row = listing_row(table->listing, index);
    const struct row_details *details = model_details(model, index);
    const char *text = details && details->text ? details->text : "";
    g_autofree char *spent = row_table_spent_in(model, row, table->module_width);
    struct pen tail = take_last_column(pen, table->module_width);
    pen_put_cut(&tail, STYLE_FAINT, spent);
    tail = take_last_column(pen, table->location_width);
    const enum style style = row_label_style(model, row) == STYLE_MATCH ? STYLE_MATCH : STYLE_PLAIN;
    row_label_draw(model, row, &tail, style, pen_room(&tail));
    draw_guides(table, pen, row);
    pen_put_field(pen, style == STYLE_MATCH ? style : STYLE_LOCATION, row->place ? row->place : "",
                  table->place_width);
    pen_put(pen, STYLE_PLAIN, table->place_width ? "  " : "");
    if (text[0])
        pen_put_cut(pen, STYLE_MINE, text);
    else if (!table->location_width || !row->place)
        row_label_draw(model, row, pen, style, pen_room(pen));
    pen_fill_to(pen, STYLE_PLAIN, " ", pen->end);
}

void row_table_draw_titles(const struct row_table *table, struct pen *pen)
{
    draw_numbers(table, pen, NULL);
    draw_keys(table, pen, NULL);
    draw_last_column(pen, STYLE_FAINT, table->is_of_lines ? "Spent in" : "Module", table->module_width);
    draw_last_column(pen, STYLE_FAINT, table->is_of_lines ? "Function" : "Hottest line",
                     table->location_width);
    pen_printf(pen, STYLE_FAINT, "  %s", table->is_of_lines ? "Line" : table->keys.name_title);
}

void row_table_draw_row(const struct row_table *table, struct pen *pen, uint32_t index)
{
    const struct row *row = listing_row(table->listing, index);
    draw_numbers(table, pen, row);
    draw_keys(table, pen, row);
    if (row->line) {
        draw_line_row(table, pen, index);
        return;
    }
    g_autofree char *module = module_text(row, table->module_width);
    draw_last_column(pen, row->is_inlined ? STYLE_INLINED : STYLE_FAINT, module, table->module_width);
    draw_last_column(pen, STYLE_LOCATION, table->is_of_lines ? "" : row_table_location(table->model, index),
                     table->location_width);
    draw_guides(table, pen, row);
    draw_name(table, pen, row);
}
