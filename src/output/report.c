#include "output/report.h"

#include <math.h>

/* This many hotspots are always shown, or the report of a flat profile would be empty. */
enum { FEWEST_HOTSPOTS = 20 };

struct row_counter {
    const struct tree *tree;
    const struct report_style *style;
    struct walk writer;
    uint32_t hotspots;
    struct report_counts counts;
};

static bool is_small(const struct tree *tree, const struct row *row)
{
    const struct scale *scale = &tree->scale;
    const struct tally *measure = row_measure(row, &tree->shape);
    const bool goes_by_change = row->kind == ROW_HOTSPOT && scale->compares && tree->shape.by_change;
    const double weight = goes_by_change ? fabs(scale_change(scale, measure)) : scale_weigh(scale, measure);
    return percent_of(weight, scale_weigh(scale, scale->whole)) < SMALL_ROW_PERCENT;
}

static void leave_out_remaining_hotspots(struct row_counter *counter)
{
    const struct node *root = &counter->tree->root;
    counter->counts.hotspots_left_out = root->child_count - counter->hotspots;
    for (uint32_t i = counter->hotspots; i < root->child_count; i++)
        counter->counts.self_left_out += scale_percent(&counter->tree->scale, root->children[i].cost.self);
}

static bool count_row(void *data, const struct row *row, struct node *node)
{
    struct row_counter *counter = data;
    const bool is_hotspot = node && node->is_hotspot;
    const bool is_small_row = is_small(counter->tree, row);
    if (is_hotspot && is_small_row && counter->style->sums_small_rows &&
        counter->hotspots >= FEWEST_HOTSPOTS) {
        leave_out_remaining_hotspots(counter);
        return false;
    }
    counter->hotspots += is_hotspot;
    counter->counts.rows++;
    counter->counts.small_rows += is_small_row;
    return counter->writer.emit(counter->writer.data, row, node);
}

struct report_counts report_walk(struct tree *tree, const struct query *query,
                                 const struct report_style *style, struct walk walk)
{
    struct row_counter counter = {tree, style, .writer = walk};
    struct folds folds = {0};
    folds_set(&folds, ROOT_PATH,
              !query_sort_keys(query) || style->opens_hotspots ? FOLD_OPEN_ALL : FOLD_CLOSED);
    walk.folds = &folds;
    walk.threshold = query->threshold;
    walk.percent_limit =
        style->sums_small_rows && !query_sort_keys(query) ? SMALL_ROW_PERCENT : query->percent_limit;
    walk.is_final = true;
    walk.emit = count_row;
    walk.data = &counter;
    walk_tree(tree, &walk);
    folds_deinit(&folds);
    return counter.counts;
}
