#include "output/report.h"

#include "analysis/names/short_name.h"
#include "analysis/rows/guides.h"
#include "analysis/summary/findings_text.h"
#include "base/text.h"
#include "output/heading.h"
#include "output/print.h"

enum {
    /* Deeper rows show their depth as a number, or the text would grow with the square of the depth. */
    DEEPEST_INDENT = 64,
    WIDEST_SHORT_COLUMN = 24,
    WIDEST_COLUMN = 120,
    WIDEST_SOURCE = 60, /* a longer line pushes what follows it to the right */
    NARROWEST_NAME = 32,
};

enum text_kind { TEXT_KEY, TEXT_MODULE, TEXT_LINE, TEXT_FUNCTION };

/* A column between the numbers and the name. */
struct text_column {
    enum text_kind kind;
    const char *title;
    int width;
    uint32_t value; /* of a key, its index in a row's values */
};

struct text_report {
    FILE *out;
    const struct report_style *style;
    struct columns columns;
    struct text_column texts[MOST_SORT_KEYS + 1];
    uint32_t text_count;
    const struct guide_style *guides;
    const char *name_title;
    int numbers_width;
    int name_start;             /* the width of all the columns */
    int source_width;           /* in the lines view */
    bool lacks_function_column; /* the lines view gives its room to the source */
    bool is_table;
    GByteArray *goes_on;
    GString *line;
    size_t guides_length; /* the start of the line, which is printable as it is */
};

static const char *text_in(const struct text_report *report, const struct text_column *column,
                           const struct row *row)
{
    if (column->kind == TEXT_MODULE)
        return row->module ? row->module : "";
    if (row->kind != ROW_HOTSPOT)
        return "";
    if (column->kind == TEXT_FUNCTION)
        return report->style->short_names ? row->short_name : row->name;
    const char *text = column->kind == TEXT_LINE ? row->place : row->values[column->value].text;
    return text ? text : "-";
}

static int widen(const struct report_style *style, int width, const char *text)
{
    const int widest = style->short_names ? WIDEST_SHORT_COLUMN : WIDEST_COLUMN;
    const int wanted = text_printable_width(text);
    return MAX(width, MIN(wanted, widest));
}

static bool measure_row(void *data, const struct row *row, struct node *node G_GNUC_UNUSED)
{
    struct text_report *report = data;
    for (struct text_column *column = report->texts; column < report->texts + report->text_count; column++)
        column->width = widen(report->style, column->width, text_in(report, column, row));
    const char *source = report_source_line(report->style, row);
    const int source_width = source ? text_width(source) : 0;
    report->source_width = MAX(report->source_width, MIN(source_width, WIDEST_SOURCE));
    return true;
}

static void add_text_column(struct text_report *report, enum text_kind kind, const char *title, int width,
                            uint32_t value)
{
    report->texts[report->text_count++] =
        (struct text_column){kind, title, MAX(width, text_printable_width(title)), value};
}

static void add_module_column(struct text_report *report, const struct snapshot *snapshot)
{
    int width = 0;
    for (uint32_t i = 0; i < snapshot->module_count; i++)
        width = widen(report->style, width, profile_module(snapshot->profile, (module_id){i})->name);
    add_text_column(report, TEXT_MODULE, "Module", width, 0);
}

/* Rows are written as they are walked, so the hotspots are walked once before, for the widths. */
static void choose_text_columns(struct text_report *report, struct tree *tree, const struct query *query)
{
    const struct key_columns keys = key_columns_choose(query_sort_keys(query));
    report->name_title = keys.name_title;
    for (const struct key_column *key = keys.items; key < keys.items + keys.count; key++)
        add_text_column(report, TEXT_KEY, key->title, key->width, key->value);
    if (shape_traits(&query->shape)->is_of_my_lines) {
        add_text_column(report, TEXT_LINE, "Line", 0, 0);
        add_text_column(report, TEXT_FUNCTION, "Function", 0, 0);
        report->name_title = "Source, and where its self goes";
    }
    struct report_style closed = *report->style;
    closed.opens_hotspots = false;
    closed.only_measures = true;
    if (report->text_count)
        report_walk(tree, query, &closed,
                    (struct walk){.is_bare = !closed.short_names, .emit = measure_row, .data = report});
    if (!shape_traits(&query->shape)->is_of_my_lines &&
        columns_have_module(tree->selection->snapshot, query_sort_keys(query)))
        add_module_column(report, tree->selection->snapshot);
}

static void find_name_start(struct text_report *report)
{
    for (int i = 0; i < report->columns.count; i++)
        report->numbers_width += report->columns.items[i].width + 2;
    report->name_start = report->numbers_width;
    for (uint32_t i = 0; i < report->text_count; i++)
        report->name_start += report->texts[i].width + 2;
    const struct report_style *style = report->style;
    report->lacks_function_column = report->source_width && style->short_names && style->width &&
                                    report->name_start + report->source_width > style->width;
    if (report->lacks_function_column)
        report->name_start -= report->texts[--report->text_count].width + 2;
}

static void write_text(const struct text_report *report, const struct text_column *column, const char *text)
{
    g_autofree char *printable = report->style->short_names ? text_printable(text) : NULL;
    g_autofree char *shortened = !printable ? NULL
                                            : (column->kind == TEXT_FUNCTION ? name_fit : text_elide)(
                                                  printable, column->width, report->guides->ellipsis);
    print_padded(report->out, shortened ? shortened : text, column->width);
}

/* Without a row, the titles. */
static void write_columns(const struct text_report *report, const struct row *row)
{
    for (int i = 0; i < report->columns.count; i++) {
        print_number(report->out, &report->columns, &report->columns.items[i], row);
        fputs("  ", report->out);
    }
    for (const struct text_column *column = report->texts; column < report->texts + report->text_count;
         column++) {
        write_text(report, column, row ? text_in(report, column, row) : column->title);
        fputs("  ", report->out);
    }
}

static void append_guides(struct text_report *report, const struct row *row)
{
    if (row->indent >= report->goes_on->len)
        g_byte_array_set_size(report->goes_on, row->indent + 1);
    report->goes_on->data[row->indent] = !row->is_last;
    const uint32_t first = row->indent / DEEPEST_INDENT * DEEPEST_INDENT;
    if (first)
        g_string_append_printf(report->line, "[%u] ", first);
    guides_append(report->line, report->guides, row, (const bool *)report->goes_on->data, first);
    report->guides_length = report->line->len;
}

static char *describe_marks(const struct row *row)
{
    return g_strconcat(row->place ? " " : "", row->place ? row->place : "",
                       row->is_inlined ? " (inlined)" : "", row->is_inferred ? " (inferred)" : "",
                       row->branches ? " (" : NULL, row->branches ? row->branches->text : NULL, ")", NULL);
}

/* What is left of the terminal's width for a name. */
static int room_beside(const struct text_report *report, const char *marks)
{
    if (!report->style->width || !report->style->short_names)
        return G_MAXINT;
    const int taken = report->name_start + text_width(report->line->str) + text_printable_width(marks);
    return MAX(report->style->width - taken, NARROWEST_NAME);
}

static char *choose_title(const struct text_report *report, const struct row *row, const char *marks)
{
    const bool is_short = report->style->short_names;
    if (is_short && row->kind == ROW_CHAIN && !row->is_open)
        return g_strdup(row->short_name);
    if (!is_short || !row->is_named_by_function || row->kind == ROW_LINE)
        return row_title(row, report->guides);
    g_autofree char *printable = text_printable(row->short_name);
    return name_fit(printable, room_beside(report, marks), report->guides->ellipsis);
}

static void append_name(struct text_report *report, const struct row *row)
{
    if (shape_traits(&report->columns.shape)->roots == ROOTS_AROUND && row->depth == 0)
        g_string_append(report->line, row->direction == TOWARD_CALLERS ? "callers of " : "callees of ");
    g_autofree char *marks = describe_marks(row);
    g_autofree char *title = choose_title(report, row, marks);
    g_string_append(g_string_append(report->line, title), marks);
}

static void end_line(struct text_report *report)
{
    fwrite(report->line->str, 1, report->guides_length, report->out);
    print_text(report->out, report->line->str + report->guides_length);
    putc('\n', report->out);
    g_string_truncate(report->line, 0);
}

/* What is said of a source line besides its text. */
static char *describe_source(const struct text_report *report, const struct row *row)
{
    const char *ellipsis = report->guides->ellipsis;
    g_autofree char *spent = line_costs_describe(row->line, WIDEST_SHORT_COLUMN, ellipsis);
    if (!report->lacks_function_column)
        return g_steal_pointer(&spent);
    g_autofree char *printable = text_printable(row->short_name);
    g_autofree char *function = name_fit(printable, WIDEST_SHORT_COLUMN, ellipsis);
    return g_strconcat("in ", function, spent[0] ? ": " : "", spent, NULL);
}

/* The description follows the source, or has a line of its own if the terminal is too narrow for both. */
static void append_source(struct text_report *report, const struct row *row)
{
    const char *source = report_source_line(report->style, row);
    const int room = room_beside(report, "");
    g_autofree char *fitted = text_elide(source ? source : "", room, report->guides->ellipsis);
    g_autofree char *description = describe_source(report, row);
    const int start = MAX(report->source_width, text_width(fitted)) + (report->source_width ? 2 : 0);
    g_string_append(report->line, fitted);
    if (!description[0])
        return;
    if (start + text_width(description) <= room) {
        g_string_append_printf(report->line, "%*s%s", start - text_width(fitted), "", description);
    } else if (!source) {
        g_string_append(report->line, description);
    } else if (report->is_table) {
        end_line(report);
        g_autofree char *indented = g_strdup_printf("%*s%s", report->numbers_width + 4, "", description);
        g_autofree char *own_line = text_elide(indented, report->style->width, report->guides->ellipsis);
        g_string_assign(report->line, own_line);
    }
}

static bool write_row(void *data, const struct row *row, struct node *node G_GNUC_UNUSED)
{
    struct text_report *report = data;
    write_columns(report, row);
    if (!report->is_table)
        append_guides(report, row);
    (row->line ? append_source : append_name)(report, row);
    end_line(report);
    return !ferror(report->out);
}

static void write_heading(FILE *out, const struct tree *tree)
{
    g_auto(GStrv) lines = heading_lines(tree->selection, &tree->scale);
    for (char **line = lines; *line; line++)
        fprintf(out, "# %s\n", *line);
}

static void write_left_out(FILE *out, const struct scale *scale, const struct report_counts *counts)
{
    fprintf(out, "# %s more under %g%% each", format_count(counts->hotspots_left_out).text,
            SMALL_ROW_PERCENT);
    if (!scale->compares)
        fprintf(out, ", with %s self in all", format_percent(counts->self_left_out).text);
    fputs("; --percent-limit 0 shows them\n", out);
}

struct report_counts report_write_text(FILE *out, struct tree *tree, const struct query *query,
                                       const struct report_style *style)
{
    g_autoptr(GByteArray) goes_on = g_byte_array_new();
    g_autoptr(GString) line = g_string_new(NULL);
    const struct sort_keys *sort = query_sort_keys(query);
    const bool is_table = sort && (!style->opens_hotspots || query->shape.mode == GRAPH_NONE);
    struct text_report report = {
        out,
        style,
        columns_choose(
            &tree->scale, &query->shape,
            (struct column_choices){style->values, is_table, style->shows_samples, !style->shows_changes}),
        .guides = guide_style(style->unicode),
        .is_table = is_table,
        .goes_on = goes_on,
        .line = line};
    choose_text_columns(&report, tree, query);
    find_name_start(&report);
    write_heading(out, tree);
    write_columns(&report, NULL);
    print_text(out, report.name_title);
    putc('\n', out);
    const struct report_counts counts =
        report_walk(tree, query, style,
                    (struct walk){.opens_chains = query->shape.mode == GRAPH_FLAT,
                                  .is_bare = !style->short_names,
                                  .emit = write_row,
                                  .data = &report});
    if (counts.hotspots_left_out)
        write_left_out(out, &tree->scale, &counts);
    return counts;
}
