#include "analysis/rows/columns.h"

#include <string.h>

enum { PERCENT_WIDTH = 6, UNIT_WIDTH = 8, KEY_WIDTH = 16, NUMBER_KEY_WIDTH = 7 };

static int value_width(const struct scale *scale, enum value_style style)
{
    const uint64_t samples = MAX(scale->whole[SIDE_NEW].samples, scale->whole[SIDE_BASE].samples);
    const uint64_t weight = MAX(scale->whole[SIDE_NEW].weight, scale->whole[SIDE_BASE].weight);
    if (style == VALUE_PERCENT)
        return PERCENT_WIDTH;
    if (style == VALUE_PERIOD && scale->unit != UNIT_COUNT)
        return UNIT_WIDTH;
    return (int)strlen(format_count(style == VALUE_COUNT ? samples : weight).text) + (scale->decimals > 0);
}

static void add(struct columns *columns, enum column_kind kind, const char *title, int width)
{
    columns->items[columns->count++] = (struct number_column){kind, title, MAX(width, (int)strlen(title))};
}

struct columns columns_choose(const struct scale *scale, const struct shape *shape,
                              struct column_choices choices)
{
    struct columns columns = {*scale, *shape, .style = choices.style};
    const int width = value_width(scale, choices.style);
    const bool is_relative = shape->mode == GRAPH_RELATIVE;
    /* In a tree of absolute percentages, the first column would only repeat the total. */
    const bool repeats_total = !is_relative && shape->view != VIEW_HOTSPOTS && choices.style == VALUE_PERCENT;
    if (!choices.is_table && (!repeats_total || scale->compares))
        add(&columns, COLUMN_PERCENT, is_relative ? "Rel" : "Abs", PERCENT_WIDTH);
    if (scale->compares) {
        const bool by_self = shape->view == VIEW_HOTSPOTS && !shape->by_total;
        add(&columns, COLUMN_OLD, by_self ? "Old self" : "Old total", width);
        add(&columns, COLUMN_NEW, by_self ? "New self" : "New total", width);
        add(&columns, COLUMN_CHANGE, "Change",
            value_width(scale, scale_change_style(scale, choices.style)) + 2);
    } else if (choices.is_table && !shape->by_total) {
        add(&columns, COLUMN_SELF, "Self", width);
        add(&columns, COLUMN_TOTAL, "Total", width);
    } else {
        add(&columns, COLUMN_TOTAL, "Total", width);
        add(&columns, COLUMN_SELF, "Self", width);
    }
    if (choices.shows_samples)
        add(&columns, COLUMN_SAMPLES, "Samples", value_width(scale, VALUE_COUNT));
    return columns;
}

const struct tally *row_measure(const struct row *row, const struct shape *shape)
{
    return row->kind == ROW_HOTSPOT && !shape->by_total ? row->cost.self : row->cost.total;
}

struct number_text columns_format(const struct columns *columns, enum column_kind kind, const struct row *row)
{
    const struct tally *measure = row_measure(row, &columns->shape);
    switch (kind) {
    case COLUMN_PERCENT:
        return format_percent(row->percent);
    case COLUMN_TOTAL:
        return format_value(&columns->scale, columns->style, row->cost.total, SIDE_NEW);
    case COLUMN_SELF:
        return format_value(&columns->scale, columns->style, row->cost.self, SIDE_NEW);
    case COLUMN_OLD:
        return format_value(&columns->scale, columns->style, measure, SIDE_BASE);
    case COLUMN_NEW:
        return format_value(&columns->scale, columns->style, measure, SIDE_NEW);
    case COLUMN_CHANGE:
        return format_change(&columns->scale, columns->style, measure);
    default:
        return format_count(measure[SIDE_NEW].samples);
    }
}

bool sort_key_has_column(const struct sort_keys *sort, enum sort_key key)
{
    return key != sort_keys_title(sort) && key != SORT_DSO && key != SORT_SRCLINE;
}

int sort_key_width(enum sort_key key)
{
    return key == SORT_COMM || key == SORT_SRCFILE ? KEY_WIDTH : NUMBER_KEY_WIDTH;
}

bool columns_have_module(const struct snapshot *snapshot, const struct sort_keys *sort)
{
    return snapshot->module_count > 1 &&
           (!sort || (sort_keys_have(sort, SORT_DSO) && sort_keys_title(sort) != SORT_DSO));
}

const char *sort_key_title(enum sort_key key)
{
    static const char *const titles[SORT_KEY_COUNT] = {"Thread", "PID",      "TID",  "CPU",
                                                       "Module", "Function", "Line", "File"};
    return titles[key];
}

const char *graph_mode_name(enum graph_mode mode)
{
    static const char *const names[GRAPH_MODE_COUNT] = {"graph-rel", "graph-abs", "flat", "folded", "none"};
    return names[mode];
}

struct key_columns key_columns_choose(const struct sort_keys *sort)
{
    struct key_columns columns = {.name_title = sort_key_title(sort ? sort_keys_title(sort) : SORT_SYMBOL)};
    for (uint32_t i = 0; sort && i < sort->count; i++)
        if (sort_key_has_column(sort, sort->keys[i]))
            columns.items[columns.count++] =
                (struct key_column){sort_key_title(sort->keys[i]), sort_key_width(sort->keys[i]), i};
    return columns;
}
