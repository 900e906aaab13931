/* The user's lines in a tree: where the cost of each goes, and which one a library's row is called from.
 * Analysis thread. */
#pragma once

#include "analysis/rows/line_costs.h"
#include "analysis/tree/tree.h"

/* For the lines view, by hotspot number. Call it while the hotspots still hold the stacks that end in them.
 * The caller frees the array. */
struct line_costs *my_lines_break_down(struct tree *tree);

/* Of the user's lines that lead to a node, the nearest in most of its stacks. False if it was cancelled or,
 * after asking for them, if details are still to come. */
bool tree_find_nearest_line(struct tree *tree, const struct node *node, struct nearest_line *nearest);
