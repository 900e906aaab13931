#include "ui/views/row_columns.h"

#include "base/text.h"
#include "ui/actions/arranging.h"

/* Optional columns are added while names keep the larger of these. */
enum { ROOMY_NAME = 42, ROOMY_NAME_PERCENT = 40 };
enum { NARROWEST_MODULE = 8, GUIDES_PERCENT = 20 };
enum { WIDEST_EVENT = 13, NAME_BESIDE_EVENTS = 30, MEASURED_LINES = 30, ROOMY_SOURCE = 42 };

struct row_extent row_extent_measure(const struct listing *listing)
{
    struct row_extent extent = {0};
    const char *last_module = NULL;
    uint32_t lines = 0;
    for (uint32_t i = 0; i < listing->rows->len; i++) {
        const struct row *row = listing_row(listing, i);
        extent.deepest_indent = MAX(extent.deepest_indent, row->indent);
        if (row->module && row->module != last_module && !row->is_kernel)
            extent.widest_module = MAX(extent.widest_module, (int)strlen(last_module = row->module));
        if (row->line && lines++ < MEASURED_LINES) {
            extent.widest_place = MAX(extent.widest_place, row->place ? text_printable_width(row->place) : 0);
            extent.widest_function = MAX(extent.widest_function, text_printable_width(row->short_name));
        }
    }
    return extent;
}

/* A hotspot's share of the whole would only repeat its self or its total, so that column leads instead. */
static void arrange_for_hotspots(struct row_table *table)
{
    struct columns *columns = &table->columns;
    if (columns->items[0].kind == COLUMN_PERCENT)
        memmove(columns->items, columns->items + 1, (size_t)--columns->count * sizeof *columns->items);
    if (columns->items[1].kind == COLUMN_SELF && !columns->shape.by_total) {
        const struct number_column total = columns->items[0];
        columns->items[0] = columns->items[1];
        columns->items[1] = total;
    }
    table->has_shares_in_tree = columns->shape.mode == GRAPH_RELATIVE;
}

/* The width, or 0 if it and its gap are more than is left. */
static int take_if_spare(int *spare, int width)
{
    if (width + GAP > *spare)
        return 0;
    *spare -= width + GAP;
    return width;
}

static bool is_further(const struct number_column *column)
{
    return column->kind == COLUMN_EVENT || column->kind == COLUMN_RATIO;
}

/* Drops the columns of numbers that leave no room for a name, and returns the width of the rest. The one that
 * orders the rows stays, at the cost of those before it. */
static int fit_numbers(struct columns *columns, int width)
{
    int used = 1;
    int reserved = 0;
    for (int i = 0; i < columns->count; i++) {
        struct number_column *column = &columns->items[i];
        if (column->kind == COLUMN_EVENT && text_printable_width(column->title) == column->width)
            column->width = MIN(column->width, WIDEST_EVENT);
        if (is_further(column) && arranging_is_ordered_by(column, &columns->shape))
            reserved = column->width + GAP;
    }
    int count = 0;
    for (int i = 0; i < columns->count; i++) {
        const struct number_column *column = &columns->items[i];
        const bool is_order = is_further(column) && arranging_is_ordered_by(column, &columns->shape);
        reserved = is_order ? 0 : reserved;
        const int name = is_further(column) && !is_order ? NAME_BESIDE_EVENTS + reserved : NARROWEST_NAME;
        if (i > 0 && used + column->width + GAP + name > width + 1)
            continue;
        used += column->width + GAP;
        columns->items[count++] = *column;
    }
    columns->count = count;
    return used;
}

/* Both of these take their columns from what is spare. */
static void plan_places(struct row_table *table, struct row_extent extent, int width, int *spare)
{
    const struct snapshot *snapshot = table->model->result->snapshot;
    const struct sort_keys *sort = query_sort_keys(&table->listing->query);
    if (columns_have_module(snapshot, sort))
        table->module_width =
            take_if_spare(spare, MAX(MIN(extent.widest_module, width / 9), NARROWEST_MODULE + 1));
    table->has_bar = !(sort && table->listing->scale.compares) && take_if_spare(spare, BAR_WIDTH - GAP);
    if ((snapshot->module_count > 1 || table->model->has_seen_location))
        table->location_width = take_if_spare(spare, MAX(MIN(*spare - GAP, MIN(width / 5, 40)), 18));
}

static void plan_lines(struct row_table *table, struct row_extent extent, int width, int *spare)
{
    table->location_width = take_if_spare(spare, CLAMP(extent.widest_function, 8, MAX(width / 8, 8)));
    table->module_width = take_if_spare(spare, MAX(MIN(*spare - GAP, width * 3 / 10), 16));
    table->has_bar = *spare > ROOMY_SOURCE / 2 && take_if_spare(spare, BAR_WIDTH - GAP);
}

struct row_table row_table_plan(const struct model *model, struct row_extent extent, int width)
{
    const struct listing *listing = model_listing(model);
    const struct shape *shape = &listing->query.shape;
    const struct sort_keys *sort = query_sort_keys(&listing->query);
    struct row_table table = {
        model,
        listing,
        key_columns_choose(sort),
        columns_choose(&listing->scale, shape, (struct column_choices){.style = model->values}),
        .is_of_lines = shape_traits(shape)->is_of_my_lines,
        .place_width = MIN(extent.widest_place, width / 5)};
    if (sort)
        arrange_for_hotspots(&table);
    const int roomy = table.is_of_lines ? table.place_width + ROOMY_SOURCE
                                        : MAX(ROOMY_NAME, width * ROOMY_NAME_PERCENT / 100);
    int spare = width - fit_numbers(&table.columns, width) - roomy;
    for (uint32_t i = 0; i < table.keys.count; i++)
        spare -= table.keys.items[i].width + GAP;
    (table.is_of_lines ? plan_lines : plan_places)(&table, extent, width, &spare);
    table.name_width = MAX(roomy + spare, 0);
    table.level_width = 2 * (int)extent.deepest_indent > table.name_width * GUIDES_PERCENT / 100 + 2 ? 1 : 2;
    return table;
}

const struct number_column *row_table_column_at(const struct row_table *table, int x)
{
    for (int i = 0; i < table->columns.count; i++)
        if ((x -= table->columns.items[i].width + GAP + (i == 0 && table->has_bar ? BAR_WIDTH : 0)) < 0)
            return &table->columns.items[i];
    return NULL;
}
