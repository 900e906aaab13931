/* Splits a node by where each of its cursors goes next. Analysis thread, on all cores for a large node. */
#pragma once

#include "analysis/tree/tree.h"

/* Leaves the node unsplit if it is cancelled. */
void split_by_next_frame(struct tree *tree, struct node *node);
