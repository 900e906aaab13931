/* Partitions a node's members by where each goes next. Analyst thread, with a team for large nodes. */
#pragma once

#include "analysis/tree.h"

void split_by_next_step(struct tree *tree, struct node *node);
