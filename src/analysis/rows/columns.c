#include "analysis/rows/columns.h"

#include "base/text.h"

#include <string.h>

enum { PERCENT_WIDTH = 6, UNIT_WIDTH = 8, OWN_CHANGE_WIDTH = 7 };

static int value_width(const struct scale *scale, enum value_style style)
{
    const struct tally base = scale->whole[scale->compares ? SIDE_BASE : SIDE_NEW];
    const uint64_t samples = MAX(scale->whole[SIDE_NEW].samples, base.samples);
    const uint64_t weight = MAX(scale->whole[SIDE_NEW].weight, base.weight);
    if (style == VALUE_PERCENT)
        return PERCENT_WIDTH;
    if (style == VALUE_PERIOD && scale->unit != UNIT_COUNT)
        return UNIT_WIDTH;
    return (int)strlen(format_count(style == VALUE_COUNT ? samples : weight).text) + (scale->decimals > 0);
}

static struct number_column *add(struct columns *columns, enum column_kind kind, const char *title, int width)
{
    columns->items[columns->count] =
        (struct number_column){kind, title, .width = MAX(width, text_printable_width(title))};
    return &columns->items[columns->count++];
}

/* Ratios come first: they say most, and a narrow screen drops columns from the end. */
static void add_further_events(struct columns *columns)
{
    const struct scale *scale = &columns->scale;
    for (uint32_t i = 0; i < columns->ratios.count; i++)
        add(columns, COLUMN_RATIO, columns->ratios.items[i].title, PERCENT_WIDTH)->index = i;
    for (uint32_t i = scale_sides(scale); i < scale_first_run(scale); i++) {
        const struct scale own = scale_of_series(scale, i);
        add(columns, COLUMN_EVENT, scale->series[i].event_name, value_width(&own, columns->style))->index = i;
    }
}

struct columns columns_choose(const struct scale *scale, const struct shape *shape,
                              struct column_choices choices)
{
    struct columns columns = {*scale, *shape, ratios_of(scale), .style = choices.style};
    const int width = value_width(scale, choices.style);
    const bool has_hotspots = shape_traits(shape)->roots == ROOTS_HOTSPOTS;
    const bool is_relative = shape->mode == GRAPH_RELATIVE;
    /* In a tree of absolute percentages, the first column would only repeat the total. */
    const bool repeats_total = !is_relative && !has_hotspots && choices.style == VALUE_PERCENT;
    if (!choices.is_table && (!repeats_total || scale->compares))
        add(&columns, COLUMN_PERCENT, is_relative ? "Rel" : "Abs", PERCENT_WIDTH);
    if (scale->compares) {
        const bool by_self = has_hotspots && !shape->by_total;
        add(&columns, COLUMN_OLD, by_self ? "Old self" : "Old total", width);
        add(&columns, COLUMN_NEW, by_self ? "New self" : "New total", width);
        add(&columns, COLUMN_CHANGE, "Change",
            value_width(scale, scale_change_style(scale, choices.style)) + 2);
        if (!choices.omits_own_change)
            add(&columns, COLUMN_OWN_CHANGE, "Of old", OWN_CHANGE_WIDTH);
    } else if (choices.is_table && !shape->by_total) {
        add(&columns, COLUMN_SELF, "Self", width);
        add(&columns, COLUMN_TOTAL, "Total", width);
    } else {
        add(&columns, COLUMN_TOTAL, "Total", width);
        add(&columns, COLUMN_SELF, "Self", width);
    }
    if (choices.shows_samples)
        add(&columns, COLUMN_SAMPLES, "Samples", value_width(scale, VALUE_COUNT));
    add_further_events(&columns);
    return columns;
}

const struct tally *row_measure(const struct row *row, const struct shape *shape)
{
    return row->kind == ROW_HOTSPOT && !shape->by_total ? row->cost.self : row->cost.total;
}

static struct number_text format_chosen_event(const struct columns *columns, enum column_kind kind,
                                              const struct row *row)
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
    case COLUMN_OWN_CHANGE:
        return format_own_change(&columns->scale, measure);
    default:
        return format_count(measure[SIDE_NEW].samples);
    }
}

static struct number_text format_ratio(const struct columns *columns, const struct ratio *ratio,
                                       const struct tally *measure)
{
    double value;
    struct number_text text = {""};
    if (!ratio_value(&columns->scale, ratio, measure, &value))
        return text;
    if (ratio->is_percent)
        return format_percent(100 * value);
    g_snprintf(text.text, sizeof text.text, value < 999.995 ? "%.2f" : "%.0f", value);
    return text;
}

struct number_text column_format(const struct columns *columns, const struct number_column *column,
                                 const struct row *row)
{
    const struct tally *measure = row_measure(row, &columns->shape);
    if (column->kind == COLUMN_RATIO)
        return format_ratio(columns, &columns->ratios.items[column->index], measure);
    if (column->kind != COLUMN_EVENT)
        return format_chosen_event(columns, column->kind, row);
    const struct scale own = scale_of_series(&columns->scale, column->index);
    return format_value(&own, columns->style, &measure[column->index], SIDE_NEW);
}

bool column_is_uncertain(const struct columns *columns, const struct number_column *column,
                         const struct row *row)
{
    return column->kind == COLUMN_RATIO &&
           ratio_is_uncertain(&columns->ratios.items[column->index], row_measure(row, &columns->shape));
}

bool column_set_order(const struct number_column *column, struct shape *shape)
{
    if (column->kind == COLUMN_PERCENT || column->kind == COLUMN_SAMPLES || column->kind == COLUMN_OWN_CHANGE)
        return false;
    shape->order_series = column->kind == COLUMN_EVENT ? column->index
                          : column->kind == COLUMN_OLD ? SIDE_BASE
                                                       : 0;
    shape->order_ratio = column->kind == COLUMN_RATIO ? column->index + 1 : 0;
    shape->by_change = column->kind == COLUMN_CHANGE;
    if (column->kind == COLUMN_TOTAL || column->kind == COLUMN_SELF)
        shape->by_total = column->kind == COLUMN_TOTAL;
    return true;
}

bool columns_have_module(const struct snapshot *snapshot, const struct sort_keys *sort)
{
    return snapshot->module_count > 1 &&
           (!sort || (sort_keys_have(sort, &dso_key) &&
                      sort->keys[sort_keys_name_index(sort)].descriptor != &dso_key));
}

const char *graph_mode_name(enum graph_mode mode)
{
    static const char *const names[GRAPH_MODE_COUNT] = {"graph-rel", "graph-abs", "flat", "folded", "none"};
    return names[mode];
}

struct key_columns key_columns_choose(const struct sort_keys *sort)
{
    if (!sort)
        return (struct key_columns){.name_title = symbol_key.title};
    const uint32_t name_index = sort_keys_name_index(sort);
    struct key_columns columns = {.name_title = sort_key_title(&sort->keys[name_index])};
    for (uint32_t i = 0; i < sort->count; i++) {
        const struct sort_key *key = &sort->keys[i];
        if (i != name_index && key->descriptor->placement == IN_OWN_COLUMN)
            columns.items[columns.count++] = (struct key_column){
                sort_key_title(key), MAX(key->descriptor->width, text_printable_width(sort_key_title(key))),
                i};
    }
    return columns;
}
