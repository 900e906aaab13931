/* The one walk from a tree to rows in display order, for the browser and for every printer. It splits the
 * nodes that it opens, and forms the runs that make the tree a radix tree. Analysis thread. */
#pragma once

#include "analysis/rows/folds.h"
#include "analysis/rows/row.h"
#include "analysis/tree/tree.h"

struct walk {
    const struct folds *folds;
    double threshold;        /* percent */
    double percent_limit;    /* of the whole: for hotspots, and for every row of the other views */
    double summed_below;     /* percent of the whole: lighter rows are summed in every view, except hotspots
                                themselves */
    struct node_path pinned; /* these rows are shown whatever they weigh */

    /* A flame graph shows what leads to the end of `zoom`, and below it all that is wide enough. */
    struct node_path zoom;
    uint32_t flame_columns; /* 0: the threshold decides */

    uint32_t
        most_neighbours; /* of the function in its view of callers and callees, on each side; 0 for all */
    uint32_t most_rows;  /* after these, nothing more is opened; 0 for no limit */
    bool opens_chains;
    bool is_bare;  /* for speed, leaves out short names and which rows are the user's */
    bool is_final; /* nodes are freed once they are passed, and the tree is of no more use */

    struct arena *arena; /* for what rows refer to; NULL if they need not outlast the call of `emit` */
    /* `node` is NULL for ROW_MORE. False stops the walk. */
    bool (*emit)(void *data, const struct row *row, struct node *node);
    void *data;
};

struct walk_outcome {
    bool is_pending; /* some expansion waits for details */
    bool hit_limit;
    bool is_cancelled; /* by the tree's flag, so rows are missing */
};

struct walk_outcome walk_tree(struct tree *tree, const struct walk *walk);
