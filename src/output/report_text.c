#include "output/report.h"

#include "analysis/names/short_name.h"
#include "analysis/rows/guides.h"
#include "base/text.h"
#include "output/heading.h"
#include "output/print.h"

enum {
    /* Deeper rows show their depth as a number, or the text would grow with the square of the depth. */
    DEEPEST_INDENT = 64,
    WIDEST_SHORT_COLUMN = 24,
    WIDEST_COLUMN = 120,
    NARROWEST_NAME = 32,
};

struct text_report {
    FILE *out;
    const struct report_style *style;
    struct columns columns;
    struct key_columns keys;
    const struct guide_style *guides;
    int module_width; /* 0 for no such column */
    int name_start;   /* the width of all the columns */
    bool is_table;
    GByteArray *goes_on;
    GString *line;
};

static int widen(const struct report_style *style, int width, const char *text)
{
    const int widest = style->short_names ? WIDEST_SHORT_COLUMN : WIDEST_COLUMN;
    const int wanted = text ? text_printable_width(text) : 0;
    return MAX(width, MIN(wanted, widest));
}

static int measure_modules(const struct snapshot *snapshot, const struct report_style *style)
{
    int width = 0;
    for (uint32_t i = 0; i < snapshot->module_count; i++)
        width = widen(style, width, profile_module(snapshot->profile, (module_id){i})->name);
    return width;
}

static bool measure_keys(void *data, const struct row *row, struct node *node G_GNUC_UNUSED)
{
    struct text_report *report = data;
    for (struct key_column *column = report->keys.items; column < report->keys.items + report->keys.count;
         column++)
        column->width = widen(report->style, column->width, row->values[column->value].text);
    return true;
}

static void measure_columns(struct text_report *report, struct tree *tree, const struct query *query)
{
    if (columns_have_module(tree->selection->snapshot, query_sort_keys(query)))
        report->module_width = measure_modules(tree->selection->snapshot, report->style);
    if (report->keys.count)
        walk_tree(tree, &(struct walk){&(struct folds){.clock = 0}, .percent_limit = query->percent_limit,
                                       .emit = measure_keys, .data = report});
    report->name_start = report->module_width ? report->module_width + 2 : 0;
    for (int i = 0; i < report->columns.count; i++)
        report->name_start += report->columns.items[i].width + 2;
    for (uint32_t i = 0; i < report->keys.count; i++)
        report->name_start += report->keys.items[i].width + 2;
}

static void write_cell(const struct text_report *report, const char *text, int width)
{
    g_autofree char *printable = report->style->short_names ? text_printable(text) : NULL;
    g_autofree char *shortened = printable ? text_elide(printable, width, report->guides->ellipsis) : NULL;
    print_padded(report->out, shortened ? shortened : text, width);
    fputs("  ", report->out);
}

/* Without a row, the titles. */
static void write_text_columns(const struct text_report *report, const struct row *row)
{
    for (uint32_t i = 0; i < report->keys.count; i++) {
        const struct key_column *column = &report->keys.items[i];
        const char *text = !row ? column->title : !row->values ? "" : row->values[column->value].text;
        write_cell(report, text ? text : "-", column->width);
    }
    if (report->module_width)
        write_cell(report, !row ? "Module" : row->module ? row->module : "", report->module_width);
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
}

static char *describe_marks(const struct row *row)
{
    return g_strconcat(row->place ? " " : "", row->place ? row->place : "",
                       row->is_inlined ? " (inlined)" : "", row->is_inferred ? " (inferred)" : "",
                       row->branches ? " (" : NULL, row->branches ? row->branches->text : NULL, ")", NULL);
}

static char *shorten_chain(const struct chain *chain)
{
    GString *joined = g_string_new(NULL);
    for (uint32_t i = 0; i < chain->length; i++) {
        g_autofree char *frame = name_short(chain->frames[i]);
        g_string_append_printf(joined, "%s%s", i ? ";" : "", g_strdelimit(frame, ";", ':'));
    }
    return g_string_free(joined, FALSE);
}

/* `taken` is the width of all else on the line. */
static char *choose_title(const struct text_report *report, const struct row *row, int taken)
{
    if (report->style->short_names && row->kind == ROW_CHAIN && !row->is_open)
        return shorten_chain(&row->chain);
    if (!report->style->short_names || !row->has_function || row->name != row->function_name ||
        row->kind == ROW_LINE)
        return row_title(row, report->guides);
    g_autofree char *short_name = name_short(row->name);
    g_autofree char *printable = text_printable(short_name);
    const int room = report->style->width ? MAX(report->style->width - taken, NARROWEST_NAME) : G_MAXINT;
    return name_fit(printable, room, report->guides->ellipsis);
}

static bool write_row(void *data, const struct row *row, struct node *node G_GNUC_UNUSED)
{
    struct text_report *report = data;
    for (int i = 0; i < report->columns.count; i++)
        fprintf(report->out, "%*s  ", report->columns.items[i].width,
                columns_format(&report->columns, report->columns.items[i].kind, row).text);
    write_text_columns(report, row);
    GString *line = g_string_truncate(report->line, 0);
    if (!report->is_table)
        append_guides(report, row);
    if (shape_traits(&report->columns.shape)->roots == ROOTS_AROUND && row->depth == 0)
        g_string_append(line, row->direction == TOWARD_CALLERS ? "callers of " : "callees of ");
    g_autofree char *marks = describe_marks(row);
    const int taken =
        report->style->width ? report->name_start + text_width(line->str) + text_printable_width(marks) : 0;
    g_autofree char *title = choose_title(report, row, taken);
    print_text(report->out, g_string_append(g_string_append(line, title), marks)->str);
    putc('\n', report->out);
    return !ferror(report->out);
}

static void write_heading(FILE *out, const struct tree *tree)
{
    g_auto(GStrv) lines = heading_lines(tree->selection, &tree->scale);
    for (char **line = lines; *line; line++)
        fprintf(out, "# %s\n", *line);
}

static void write_titles(const struct text_report *report)
{
    for (int i = 0; i < report->columns.count; i++)
        fprintf(report->out, "%*s  ", report->columns.items[i].width, report->columns.items[i].title);
    write_text_columns(report, NULL);
    print_text(report->out, report->keys.name_title);
    putc('\n', report->out);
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
        columns_choose(&tree->scale, &query->shape,
                       (struct column_choices){style->values, is_table, style->shows_samples}),
        key_columns_choose(sort),
        guide_style(style->unicode),
        .is_table = is_table,
        .goes_on = goes_on,
        .line = line};
    measure_columns(&report, tree, query);
    write_heading(out, tree);
    write_titles(&report);
    const struct report_counts counts = report_walk(
        tree, query, style,
        (struct walk){.opens_chains = query->shape.mode == GRAPH_FLAT, .emit = write_row, .data = &report});
    if (counts.hotspots_left_out)
        write_left_out(out, &tree->scale, &counts);
    return counts;
}
