#include "output/annotate.h"

#include "analysis/names/short_name.h"
#include "analysis/names/short_path.h"
#include "annotate/change_columns.h"
#include "base/text.h"
#include "output/print.h"

#include <inttypes.h>

enum { VALUE_WIDTH = 9, WIDEST_COLUMN = 40 };

/* The caller frees it. */
static char *format_name(const char *name, struct annotate_style style)
{
    return style.short_names ? name_short(name) : g_strdup(name);
}

/* A jump or a call out of the function ends with its target's name. */
static char *format_instruction(const struct annotated_line *line, const char *text,
                                struct annotate_style style)
{
    if (!line->instruction.target)
        return g_strdup(text);
    const char *operand = text + strcspn(text, " \t");
    operand += strspn(operand, " \t");
    g_autofree char *target = format_name(operand, style);
    return g_strdup_printf("%.*s%s", (int)(operand - text), text, target);
}

/* Of these columns, only the further events and their ratios are shown. They go by a line's total. */
static struct columns choose_columns(const struct scale *scale, struct annotate_style style)
{
    return columns_choose(scale, &(struct shape){.view = VIEW_TOP_DOWN},
                          (struct column_choices){.style = style.values});
}

static void write_further_events(FILE *out, const struct columns *columns, const struct cost *cost)
{
    for (const struct number_column *column = columns->items; column < columns->items + columns->count;
         column++) {
        if (column->kind != COLUMN_EVENT && column->kind != COLUMN_RATIO)
            continue;
        fputs("  ", out);
        print_number(out, columns, column, cost ? &(struct row){.kind = ROW_LINE, .cost = *cost} : NULL);
    }
    putc(cost ? ' ' : '\n', out);
}

/* Without a cost, the titles. */
static void write_cost(FILE *out, const struct columns *columns, const struct cost *cost)
{
    const struct scale *scale = &columns->scale;
    fprintf(out, "%*s %*s", VALUE_WIDTH,
            cost ? format_value(scale, columns->style, cost->self, SIDE_NEW).text : "Self", VALUE_WIDTH,
            cost ? format_value(scale, columns->style, cost->total, SIDE_NEW).text : "Total");
    write_further_events(out, columns, cost);
}

/* Without a line, the titles. */
static void write_line_cost(FILE *out, const struct annotated_code *code, const struct columns *columns,
                            const struct annotated_line *line)
{
    if (!code->options.shows_changes) {
        write_cost(out, columns, line ? &line->cost : NULL);
        return;
    }
    for (enum change_column column = CHANGE_OLD; column < CHANGE_COLUMN_COUNT; column++)
        fprintf(out, "%s%*s", column ? " " : "", VALUE_WIDTH + (column == CHANGE_DIFFERENCE),
                line ? change_column_format(column, &code->annotation->both->scale, columns->style, line).text
                     : change_column_title(column));
    write_further_events(out, columns, line ? &line->cost : NULL);
    if (line)
        putc(annotated_line_mark(line), out);
}

static char *format_line(const struct annotated_line *line, struct annotate_style style)
{
    const char *text = line->source.text ? line->source.text : "";
    g_autofree char *arrows = annotated_line_arrows(line, style.unicode);
    g_autofree char *inlined = format_name(line->inlined ? line->inlined : "", style);
    g_autofree char *instruction =
        line->kind == LINE_INSTRUCTION ? format_instruction(line, text, style) : NULL;
    const char *bars[2][2] = {{":", "|"}, {"┆", "│"}};
    switch (line->kind) {
    case LINE_HEADING:
        return g_strdup_printf("%6s %s", "...", text);
    case LINE_SOURCE:
        return g_strdup_printf("%6u %s %s", line->number, bars[style.unicode][line->has_code], text);
    case LINE_REMOVED:
        return g_strdup_printf("%6u %s %s", line->base_number, bars[style.unicode][line->has_code], text);
    case LINE_CONTEXT:
        return g_strdup_printf("%8s %s %s:%u%s%s  %s", "", arrows,
                               (style.short_names ? short_path : text_base_name)(line->file), line->number,
                               line->inlined ? " in " : "", inlined, text + strspn(text, " "));
    case LINE_INSTRUCTION:
        return g_strdup_printf("%8" PRIx64 " %s   %s%s%s", line->instruction.address, arrows, instruction,
                               line->instruction.member ? "  ; " : "",
                               line->instruction.member ? line->instruction.member : "");
    default:
        return g_strdup_printf("%8s %s", "", text);
    }
}

static void write_code(FILE *out, const struct annotated_code *code, struct annotate_style style)
{
    const struct annotation *annotation = code->annotation;
    g_autofree char *name = format_name(annotation->function.name, style);
    g_autofree char *title =
        g_strdup_printf("# %s in %s%s%s%s", name, annotation->module, code->file ? ", " : "",
                        code->file ? code->file : "", annotation->is_of_base ? " (only in the base)" : "");
    print_text(out, title);
    if (code->message) {
        fputs("\n# ", out);
        print_text(out, code->message);
    }
    putc('\n', out);
    const struct columns columns = choose_columns(&annotation->scale, style);
    write_line_cost(out, code, &columns, NULL);
    for (guint i = 0; i < code->lines->len; i++) {
        const struct annotated_line *line = annotated_code_line(code, i);
        g_autofree char *text = format_line(line, style);
        write_line_cost(out, code, &columns, line);
        print_text(out, g_strchomp(text));
        if (line->prologue_weight)
            fprintf(out, "  (%s)", annotated_line_prologue(code, line).text);
        putc('\n', out);
    }
}

static char *format_first_column(const struct side_list *side_list, const struct side_list_item *item,
                                 struct annotate_style style)
{
    return side_list->kind == SIDE_LIST_VARIABLES ? g_strdup(item->columns[0])
                                                  : format_name(item->columns[0], style);
}

static void write_side_list(FILE *out, const struct side_list *side_list, struct annotate_style style)
{
    fputs("\n# ", out);
    print_text(out, side_list->message ? side_list->message : side_list->title);
    putc('\n', out);
    const struct columns columns = choose_columns(&side_list->scale, style);
    int widths[2] = {0};
    for (guint i = 0; i < side_list->items->len; i++) {
        const struct side_list_item *item = side_list_item_at(side_list, i);
        g_autofree char *first = format_first_column(side_list, item, style);
        widths[0] = MAX(widths[0], 2 * (int)item->depth + text_printable_width(first));
        widths[1] = MAX(widths[1], text_printable_width(item->columns[1]));
    }
    for (guint i = 0; i < side_list->items->len; i++) {
        const struct side_list_item *item = side_list_item_at(side_list, i);
        if (side_list->kind != SIDE_LIST_VARIABLES)
            write_cost(out, &columns, &item->cost);
        g_autofree char *first = format_first_column(side_list, item, style);
        g_autofree char *text =
            g_strdup_printf("%*s%-*s  %-*s  %s", 2 * (int)item->depth, "",
                            MAX(MIN(widths[0], WIDEST_COLUMN) - 2 * (int)item->depth, 0), first,
                            MIN(widths[1], WIDEST_COLUMN), item->columns[1], item->columns[2]);
        print_text(out, g_strchomp(text));
        putc('\n', out);
    }
}

void annotate_write_text(FILE *out, const struct annotated_function *functions, size_t count,
                         struct annotate_style style)
{
    for (size_t i = 0; i < count; i++) {
        fputs(i ? "\n" : "", out);
        write_code(out, functions[i].instructions ? functions[i].instructions : functions[i].source, style);
        if (functions[i].variables)
            write_side_list(out, functions[i].variables, style);
        if (functions[i].instances)
            write_side_list(out, functions[i].instances, style);
    }
}
