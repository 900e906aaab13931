#include "output/report.h"

void report_walk(struct tree *tree, const struct query *query, const struct report_style *style,
                 struct walk walk)
{
    struct folds folds = {0};
    folds_set(&folds, ROOT_PATH,
              !query_sort_keys(query) || style->opens_hotspots ? FOLD_OPEN_ALL : FOLD_CLOSED);
    walk.folds = &folds;
    walk.threshold = query->threshold;
    walk.percent_limit = query->percent_limit;
    walk.is_final = true;
    walk_tree(tree, &walk);
    folds_deinit(&folds);
}
