/* The ways in which a node's members are partitioned into children. Analyst thread. */
#pragma once

#include "analysis/tree.h"

void split_by_next_step(struct tree *tree, struct node *node);
void split_into_chains(struct tree *tree, struct node *node);

/* Makes `children`, which it takes, the node's: gives each its members from the tree's first `count` routed
 * ones, and sorts them. */
void split_adopt(struct tree *tree, struct node *node, struct node *children, uint32_t child_count,
                 uint32_t count);
