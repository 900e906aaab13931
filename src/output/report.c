#include "output/report.h"

#include <math.h>

/* This many hotspots are always shown, or the report of a flat profile would be empty. */
enum { FEWEST_HOTSPOTS = 20 };

struct row_counter {
    const struct tree *tree;
    const struct report_style *style;
    struct walk writer;
    uint32_t hotspots;
    bool is_leaving_out; /* the last hotspot, and so the rows below it */
    struct report_counts counts;
};

static bool is_small(const struct tree *tree, const struct row *row)
{
    const struct scale *scale = &tree->scale;
    const struct tally *measure = row_measure(row, &tree->shape);
    if (row->kind == ROW_HOTSPOT && scale->compares && tree->shape.by_change)
        return percent_of(fabs(scale_change(scale, measure)), scale_weigh(scale, scale->whole)) <
               SMALL_ROW_PERCENT;
    return scale_largest_percent(scale, measure, scale->whole) < SMALL_ROW_PERCENT;
}

static bool count_row(void *data, const struct row *row, struct node *node)
{
    struct row_counter *counter = data;
    const bool is_small_row = is_small(counter->tree, row);
    if (row->kind == ROW_HOTSPOT)
        counter->is_leaving_out =
            is_small_row && counter->style->sums_small_rows && counter->hotspots >= FEWEST_HOTSPOTS;
    if (counter->is_leaving_out) {
        counter->counts.hotspots_left_out += row->kind == ROW_HOTSPOT;
        counter->counts.self_left_out +=
            row->kind == ROW_HOTSPOT ? scale_percent(&counter->tree->scale, row->cost.self) : 0;
        return true;
    }
    counter->hotspots += row->kind == ROW_HOTSPOT;
    counter->counts.rows++;
    counter->counts.small_rows += is_small_row;
    if (row->line && !counter->counts.source_problem)
        source_cache_line(counter->style->sources, &row->line->source, &counter->counts.source_problem);
    return counter->writer.emit(counter->writer.data, row, node);
}

const char *report_source_line(const struct report_style *style, const struct row *row)
{
    return row->line ? source_cache_line(style->sources, &row->line->source, NULL) : NULL;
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
    walk.percent_limit = query->percent_limit;
    walk.summed_below = style->sums_small_rows ? SMALL_ROW_PERCENT : 0;
    walk.is_final = !style->only_measures;
    walk.emit = count_row;
    walk.data = &counter;
    walk_tree(tree, &walk);
    folds_deinit(&folds);
    return counter.counts;
}
