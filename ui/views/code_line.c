#include "ui/views/code_line.h"

#include "analysis/names/short_name.h"
#include "analysis/names/short_path.h"
#include "annotate/change_columns.h"
#include "base/text.h"

#include <inttypes.h>

enum { PERCENT_WIDTH = 6, VALUE_WIDTH = 9, MARGIN_WIDTH = 9, WIDEST_TAG = 36 };
enum { ADDRESS_FROM = 70, EVENT_WIDTH = 12, ROOMY_CODE = 70 };

static const enum style token_styles[] = {
    [TOKEN_PLAIN] = STYLE_PLAIN,     [TOKEN_KEYWORD] = STYLE_KEYWORD, [TOKEN_TYPE] = STYLE_TYPE,
    [TOKEN_LITERAL] = STYLE_LITERAL, [TOKEN_COMMENT] = STYLE_COMMENT, [TOKEN_DIRECTIVE] = STYLE_DIRECTIVE,
};

static int value_width(const struct model *model)
{
    return model->values == VALUE_PERCENT ? PERCENT_WIDTH : VALUE_WIDTH;
}

/* A change has a sign, and maybe the mark of noise. */
static int change_width(const struct model *model, enum change_column column)
{
    return column == CHANGE_OF_OLD ? PERCENT_WIDTH + 1
                                   : value_width(model) + (column == CHANGE_DIFFERENCE ? 2 : 0);
}

static bool shows_changes(const struct code_line_painter *painter)
{
    return painter->code && painter->code->options.shows_changes;
}

enum style code_line_heat(const struct annotated_code *code, struct tally tally)
{
    return tally.weight >= code->heaviest / 2    ? STYLE_HOT
           : tally.weight >= code->heaviest / 10 ? STYLE_WARM
                                                 : STYLE_PLAIN;
}

struct code_line_painter code_line_painter_of(const struct model *model, const struct annotated_code *code,
                                              int width, int left)
{
    struct code_line_painter painter = {model, code, left, .shows_addresses = width >= ADDRESS_FROM};
    if (!code)
        return painter;
    painter.scale = code->annotation->scale;
    if (!model->pane.shows_shares_of_whole)
        memcpy(painter.scale.whole, code->whole, painter.scale.series_count * sizeof *code->whole);
    if (shows_changes(&painter))
        painter.compared = code->annotation->both->scale;
    if (shows_changes(&painter) && !model->pane.shows_shares_of_whole)
        memcpy(painter.compared.whole, code->compared_whole, SIDES * sizeof *code->whole);
    int spare =
        width - (shows_changes(&painter) ? CHANGE_COLUMN_COUNT : 2) * (value_width(model) + 1) - ROOMY_CODE;
    painter.ratios = ratios_of(&painter.scale);
    painter.ratios.count =
        MIN(painter.ratios.count, (uint32_t)MAX(spare + MARGIN_WIDTH * 2, 0) / (EVENT_WIDTH + 1));
    spare -= (int)painter.ratios.count * (EVENT_WIDTH + 1);
    painter.series_count = MIN(painter.scale.series_count, 1 + (uint32_t)MAX(spare, 0) / (EVENT_WIDTH + 1));
    return painter;
}

static void put_title(struct pen *pen, const char *title)
{
    const int end = pen->x + EVENT_WIDTH + 1;
    pen_fill_to(pen, STYLE_PLAIN, " ", end - MIN(text_printable_width(title), EVENT_WIDTH));
    pen_put_short(pen, STYLE_FAINT, title, EVENT_WIDTH);
}

void code_line_draw_titles(const struct code_line_painter *painter, struct pen *pen)
{
    const int width = value_width(painter->model);
    if (!shows_changes(painter))
        pen_printf(pen, STYLE_FAINT, "%*s %*s", width, "Self", width, "Total");
    for (enum change_column i = CHANGE_OLD; shows_changes(painter) && i < CHANGE_COLUMN_COUNT; i++)
        pen_printf(pen, STYLE_FAINT, "%*s", change_width(painter->model, i) + (i > CHANGE_OLD),
                   change_column_title(i));
    for (uint32_t i = 0; i < painter->ratios.count; i++)
        put_title(pen, painter->ratios.items[i].title);
    for (uint32_t i = 1; i < painter->series_count; i++)
        put_title(pen, painter->scale.series[i].event_name);
}

/* As shares of the whole profile, the lines of a cool function would all round to nothing. */
static struct number_text format_line_cost(const struct code_line_painter *painter,
                                           const struct tally *series)
{
    const struct scale *scale = &painter->scale;
    const enum value_style style = painter->model->values;
    struct number_text number = format_value(scale, style, series, SIDE_NEW);
    const double percent = scale_percent(scale, series);
    const double hottest = percent_of((double)painter->code->heaviest, (double)scale->whole[SIDE_NEW].weight);
    if (style == VALUE_PERCENT && hottest < 1 && percent >= 0.0005)
        g_snprintf(number.text, sizeof number.text, "%.3f%%", percent);
    return number;
}

static void draw_ratio(const struct scale *scale, const struct ratio *ratio, const struct tally *series,
                       struct pen *pen)
{
    const enum style style = ratio_is_uncertain(ratio, series) ? STYLE_FAINT : STYLE_PLAIN;
    double value;
    if (!ratio_value(scale, ratio, series, &value))
        pen_printf(pen, style, " %*s", EVENT_WIDTH, "");
    else if (ratio->is_percent)
        pen_printf(pen, style, " %*s", EVENT_WIDTH, format_percent(100 * value).text);
    else
        pen_printf(pen, style, " %*.2f", EVENT_WIDTH, MIN(value, 1e8));
}

static void draw_changes(const struct code_line_painter *painter, const struct annotated_line *line,
                         struct pen *pen)
{
    const struct scale *scale = &painter->compared;
    const enum style of_change = scale_is_noise(scale, line->compared.total)     ? STYLE_FAINT
                                 : scale_change(scale, line->compared.total) > 0 ? STYLE_GROWN
                                                                                 : STYLE_SHRUNK;
    for (enum change_column i = CHANGE_OLD; i < CHANGE_COLUMN_COUNT; i++)
        pen_printf(pen, i < CHANGE_DIFFERENCE ? STYLE_PLAIN : of_change, " %*s",
                   change_width(painter->model, i),
                   change_column_format(i, scale, painter->model->values, line).text);
}

/* Further events and ratios go by the line's total. */
static void draw_costs(const struct code_line_painter *painter, const struct annotated_line *line,
                       struct pen *pen)
{
    const struct tally *columns[] = {line->cost.self, line->cost.total};
    if (shows_changes(painter))
        draw_changes(painter, line, pen);
    for (size_t i = 0; !shows_changes(painter) && i < G_N_ELEMENTS(columns); i++)
        pen_printf(pen, code_line_heat(painter->code, columns[i][SIDE_NEW]), " %*s",
                   value_width(painter->model), format_line_cost(painter, columns[i]).text);
    for (uint32_t i = 0; i < painter->ratios.count; i++)
        draw_ratio(&painter->scale, &painter->ratios.items[i], line->cost.total, pen);
    for (uint32_t i = 1; i < painter->series_count; i++) {
        const struct scale own = scale_of_series(&painter->scale, i);
        pen_printf(pen, STYLE_PLAIN, " %*s", EVENT_WIDTH,
                   format_value(&own, painter->model->values, &line->cost.total[i], SIDE_NEW).text);
    }
}

static void draw_code(const struct model *model, struct source_line source, int skipped, bool is_faint,
                      struct pen *pen)
{
    if (!source.text)
        return;
    const bool is_match =
        model->list_search.pattern && pattern_matches(model->list_search.pattern, source.text);
    const char *at = source.text;
    for (; *at && skipped > 0; at = g_utf8_next_char(at))
        skipped -= text_character_width(g_utf8_get_char(at));
    while (*at && pen_room(pen)) {
        const uint8_t token = source.tokens ? source.tokens[at - source.text] : TOKEN_PLAIN;
        const char *end = at;
        for (int taken = 0;
             *end && taken <= pen_room(pen) && (!source.tokens || source.tokens[end - source.text] == token);
             taken++)
            end = g_utf8_next_char(end);
        pen_printf(pen,
                   is_match   ? STYLE_MATCH
                   : is_faint ? STYLE_FAINT
                              : token_styles[token],
                   "%.*s", (int)(end - at), at);
        at = end;
    }
}

static void draw_source_line(const struct code_line_painter *painter, const struct annotated_line *line,
                             struct pen *pen)
{
    const struct model *model = painter->model;
    const bool is_removed = line->kind == LINE_REMOVED;
    /* A line without code was optimized away, or never had any. */
    const enum style style = line->has_code && !is_removed ? STYLE_PLAIN : STYLE_FAINT;
    if (shows_changes(painter))
        pen_printf(pen, STYLE_STRONG, " %c", annotated_line_mark(line));
    pen_printf(pen, line->is_added ? STYLE_STRONG : style, "%*u %s ", shows_changes(painter) ? 4 : 6,
               is_removed ? line->base_number : line->number,
               line->has_code ? canvas_glyph(&model->canvas, "┃", "|")
                              : canvas_glyph(&model->canvas, "┊", ":"));
    /* Red and green say slower and faster here, so a removed line fades instead. */
    draw_code(model, line->source, painter->left, is_removed, pen);
}

static void draw_listing_line(const struct code_line_painter *painter, const struct annotated_line *line,
                              struct pen *pen)
{
    const struct model *model = painter->model;
    g_autofree char *arrows = annotated_line_arrows(line, model->canvas.unicode);
    if (painter->shows_addresses && line->kind == LINE_INSTRUCTION)
        pen_printf(pen, STYLE_FAINT, " %8" PRIx64, line->instruction.address & UINT32_MAX);
    else if (painter->shows_addresses)
        pen_printf(pen, STYLE_FAINT, " %8s", "");
    pen_printf(pen, STYLE_BAR, " %s ", arrows);
    if (line->kind == LINE_CONTEXT) {
        pen_printf(pen, STYLE_LOCATION, "%s:%u ", short_path(line->file), line->number);
        if (line->inlined) {
            pen_put(pen, STYLE_INLINED, "in ");
            g_autofree char *name = name_short(line->inlined);
            pen_put_name(pen, STYLE_INLINED, name, pen_room(pen) / 2);
        }
        pen_put(pen, STYLE_PLAIN, " ");
        draw_code(model, line->source,
                  line->source.text ? (int)strspn(line->source.text, " ") + painter->left : 0, false, pen);
    } else if (line->kind == LINE_INSTRUCTION) {
        g_autofree char *text = text_printable(line->source.text);
        pen_put(pen, STYLE_PLAIN, "  ");
        draw_code(model, (struct source_line){text, NULL}, painter->left, false, pen);
        if (line->instruction.member)
            pen_printf(pen, STYLE_TYPE, "  ; %s", line->instruction.member);
    }
}

/* Says why a line's total is more than its self although it calls nothing, where that hides no source. */
static char *tag_of(const struct code_line_painter *painter, const struct annotated_line *line, int room)
{
    const struct model *model = painter->model;
    const struct annotated_code *code = painter->code;
    if (line->prologue_weight)
        return g_strdup_printf(" %s ", annotated_line_prologue_in(line, painter->scale.whole[SIDE_NEW]).text);
    const char *inlined = line->kind == LINE_SOURCE && line->site != NO_INDEX
                              ? annotation_site(code->annotation, line->site)->inlined.name
                              : NULL;
    const int spare = room - MARGIN_WIDTH - (line->source.text ? text_width(line->source.text) : 0) -
                      (int)strlen("  inlined ");
    if (!inlined || spare < 0)
        return g_strdup("");
    g_autofree char *brief = name_short(inlined);
    g_autofree char *printable = text_printable(brief);
    g_autofree char *name =
        name_fit(printable, MIN(spare, WIDEST_TAG), canvas_glyph(&model->canvas, "…", ".."));
    return g_strdup_printf(" %s inlined ", spare >= MIN(text_width(printable), WIDEST_TAG / 3) ? name : "");
}

void code_line_draw(const struct code_line_painter *painter, const struct annotated_line *line,
                    struct pen *pen)
{
    const struct model *model = painter->model;
    draw_costs(painter, line, pen);
    g_autofree char *tag = tag_of(painter, line, pen_room(pen));
    pen_put_last(pen, line->prologue_weight ? STYLE_FAINT : STYLE_INLINED, tag);
    if (line->kind == LINE_HEADING) {
        pen_printf(pen, STYLE_FAINT, " %5s ", canvas_glyph(&model->canvas, "    ⋮", "..."));
        pen_put_short(pen, STYLE_LOCATION, line->source.text, pen_room(pen));
    } else if (line->kind == LINE_UNKNOWN) {
        pen_printf(pen, STYLE_FAINT, " %7s %s", "", line->source.text);
    } else if (line->kind == LINE_SOURCE || line->kind == LINE_REMOVED) {
        draw_source_line(painter, line, pen);
    } else {
        draw_listing_line(painter, line, pen);
    }
    pen_fill_to(pen, STYLE_PLAIN, " ", pen->end);
}
