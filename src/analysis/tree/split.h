/* Gives a node its children, in order. Analysis thread. */
#pragma once

#include "analysis/tree/tree.h"

void split_into_chains(struct tree *tree, struct node *node);

/* Moves the `later` cursors to the end of the `first`, and gives their children new numbers. */
void routed_append(struct routed_cursor *routed, struct span *first, struct span later,
                   const uint32_t *new_index);

/* Makes `children`, which it takes, the node's: gives each its cursors from the tree's first `count` routed
 * ones, and sorts them. */
void split_adopt(struct tree *tree, struct node *node, struct node *children, uint32_t child_count,
                 uint32_t count);
