#include "output/report.h"

#include "analysis/rows/guides.h"
#include "base/text.h"
#include "output/heading.h"
#include "output/print.h"

/* Deeper rows show their depth as a number, or the text would grow with the square of it. */
enum { DEEPEST_INDENT = 64, WIDEST_MODULE = 24 };

struct text_report {
    FILE *out;
    struct columns columns;
    struct key_columns keys;
    const struct guide_style *guides;
    int module_width; /* 0 for no such column */
    bool is_table;
    GByteArray *goes_on;
    GString *line;
};

static int measure_modules(const struct tree *tree, const struct sort_keys *sort)
{
    const struct snapshot *snapshot = tree->selection->snapshot;
    if (!columns_have_module(snapshot, sort))
        return 0;
    int width = 0;
    for (uint32_t i = 0; i < snapshot->module_count; i++)
        width = MAX(width, text_printable_width(profile_module(snapshot->profile, (module_id){i})->name));
    return MIN(width, WIDEST_MODULE);
}

/* Without a row, the titles. */
static void write_text_columns(const struct text_report *report, const struct row *row)
{
    for (uint32_t i = 0; i < report->keys.count; i++) {
        const struct key_column *column = &report->keys.items[i];
        const char *text = !row ? column->title : !row->values ? "" : row->values[column->value].text;
        print_padded(report->out, text ? text : "-", column->width);
        fputs("  ", report->out);
    }
    if (report->module_width) {
        print_padded(report->out, !row ? "Module" : row->module ? row->module : "", report->module_width);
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
}

static bool write_row(void *data, const struct row *row, struct node *node G_GNUC_UNUSED)
{
    struct text_report *report = data;
    for (int i = 0; i < report->columns.count; i++)
        fprintf(report->out, "%*s  ", report->columns.items[i].width,
                columns_format(&report->columns, report->columns.items[i].kind, row).text);
    write_text_columns(report, row);
    g_string_truncate(report->line, 0);
    if (!report->is_table)
        append_guides(report, row);
    if (shape_traits(&report->columns.shape)->roots == ROOTS_AROUND && row->depth == 0)
        g_string_append(report->line, row->direction == TOWARD_CALLERS ? "callers of " : "callees of ");
    g_autofree char *title = row_title(row, report->guides);
    g_string_append(report->line, title);
    if (row->place)
        g_string_append_printf(report->line, " %s", row->place);
    if (row->is_inlined)
        g_string_append(report->line, " (inlined)");
    if (row->is_inferred)
        g_string_append(report->line, " (inferred)");
    if (row->branches)
        g_string_append_printf(report->line, " (%s)", row->branches->text);
    print_text(report->out, report->line->str);
    putc('\n', report->out);
    return !ferror(report->out);
}

static void write_heading(FILE *out, const struct tree *tree)
{
    g_auto(GStrv) lines = heading_lines(tree->selection, &tree->scale);
    for (char **line = lines; *line; line++)
        fprintf(out, "# %s\n", *line);
}

void report_write_text(FILE *out, struct tree *tree, const struct query *query,
                       const struct report_style *style)
{
    g_autoptr(GByteArray) goes_on = g_byte_array_new();
    g_autoptr(GString) line = g_string_new(NULL);
    const struct sort_keys *sort = query_sort_keys(query);
    const bool is_table = sort && (!style->opens_hotspots || query->shape.mode == GRAPH_NONE);
    struct text_report report = {
        out,
        columns_choose(&tree->scale, &query->shape,
                       (struct column_choices){style->values, is_table, style->shows_samples}),
        key_columns_choose(sort),
        guide_style(style->unicode),
        measure_modules(tree, sort),
        is_table,
        goes_on,
        line};
    write_heading(out, tree);
    for (int i = 0; i < report.columns.count; i++)
        fprintf(out, "%*s  ", report.columns.items[i].width, report.columns.items[i].title);
    write_text_columns(&report, NULL);
    fprintf(out, "%s\n", report.keys.name_title);
    report_walk(
        tree, query, style,
        (struct walk){.opens_chains = query->shape.mode == GRAPH_FLAT, .emit = write_row, .data = &report});
}
