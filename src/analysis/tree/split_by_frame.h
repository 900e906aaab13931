/* Partitions a node's cursors by where each goes next. Analysis thread, on all cores for large nodes. */
#pragma once

#include "analysis/tree/tree.h"

void split_by_next_frame(struct tree *tree, struct node *node);
