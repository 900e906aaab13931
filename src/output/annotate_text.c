#include "output/annotate.h"

#include "base/text.h"
#include "output/print.h"

#include <inttypes.h>

enum { VALUE_WIDTH = 9, WIDEST_COLUMN = 40 };

struct text_style {
    enum value_style values;
    bool unicode;
};

static void write_cost(FILE *out, const struct scale *scale, const struct cost *cost, struct text_style style)
{
    fprintf(out, "%*s %*s ", VALUE_WIDTH, figure_value(scale, style.values, cost->self, SIDE_NEW).text,
            VALUE_WIDTH, figure_value(scale, style.values, cost->total, SIDE_NEW).text);
}

static char *format_line(const struct page_line *line, struct text_style style)
{
    const char *text = line->source.text ? line->source.text : "";
    g_autofree char *arrows = page_line_arrows(line, style.unicode);
    const char *bars[2][2] = {{":", "|"}, {"┆", "│"}};
    switch (line->kind) {
    case PAGE_HEADING:
        return g_strdup_printf("%6s %s", "...", text);
    case PAGE_SOURCE:
        return g_strdup_printf("%6u %s %s", line->number, bars[style.unicode][line->has_code], text);
    case PAGE_CONTEXT:
        return g_strdup_printf("%8s %s %s:%u%s%s  %s", "", arrows, text_base_name(line->file), line->number,
                               line->inlined ? " in " : "", line->inlined ? line->inlined : "",
                               text + strspn(text, " "));
    case PAGE_INSTRUCTION:
        return g_strdup_printf("%8" PRIx64 " %s   %s%s%s", line->instruction.address, arrows, text,
                               line->instruction.member ? "  ; " : "",
                               line->instruction.member ? line->instruction.member : "");
    default:
        return g_strdup_printf("%8s %s", "", text);
    }
}

static void write_page(FILE *out, const struct page *page, struct text_style style)
{
    const struct annotation *annotation = page->annotation;
    g_autofree char *title = g_strdup_printf(
        "# %s in %s%s%s%s", annotation->function.name, annotation->module, page->file ? ", " : "",
        page->file ? page->file : "", annotation->is_of_base ? " (only in the base)" : "");
    print_text(out, title);
    if (page->message) {
        fputs("\n# ", out);
        print_text(out, page->message);
    }
    fprintf(out, "\n%*s %*s\n", VALUE_WIDTH, "Self", VALUE_WIDTH, "Total");
    for (guint i = 0; i < page->lines->len; i++) {
        const struct page_line *line = page_line_at(page, i);
        g_autofree char *text = format_line(line, style);
        write_cost(out, &annotation->scale, &line->cost, style);
        print_text(out, g_strchomp(text));
        if (line->prologue_weight)
            fprintf(out, "  (%s)", page_line_prologue(page, line).text);
        putc('\n', out);
    }
}

static void write_panel(FILE *out, const struct panel *panel, struct text_style style)
{
    fputs("\n# ", out);
    print_text(out, panel->message ? panel->message : panel->title);
    putc('\n', out);
    int widths[2] = {0};
    for (guint i = 0; i < panel->items->len; i++) {
        const struct panel_item *item = panel_item_at(panel, i);
        widths[0] = MAX(widths[0], 2 * (int)item->depth + text_printable_width(item->columns[0]));
        widths[1] = MAX(widths[1], text_printable_width(item->columns[1]));
    }
    for (guint i = 0; i < panel->items->len; i++) {
        const struct panel_item *item = panel_item_at(panel, i);
        if (panel->kind != PANEL_VARIABLES)
            write_cost(out, &panel->scale, &item->cost, style);
        g_autofree char *text =
            g_strdup_printf("%*s%-*s  %-*s  %s", 2 * (int)item->depth, "",
                            MAX(MIN(widths[0], WIDEST_COLUMN) - 2 * (int)item->depth, 0), item->columns[0],
                            MIN(widths[1], WIDEST_COLUMN), item->columns[1], item->columns[2]);
        print_text(out, g_strchomp(text));
        putc('\n', out);
    }
}

void annotate_write_text(FILE *out, const struct annotated_function *functions, size_t count,
                         enum value_style values, bool unicode)
{
    const struct text_style style = {values, unicode};
    for (size_t i = 0; i < count; i++) {
        fputs(i ? "\n" : "", out);
        write_page(out, functions[i].instructions ? functions[i].instructions : functions[i].source, style);
        if (functions[i].variables)
            write_panel(out, functions[i].variables, style);
        if (functions[i].instances)
            write_panel(out, functions[i].instances, style);
    }
}
