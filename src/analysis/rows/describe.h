/* Puts into a row all that is said of a node, except its cost and its place in the tree. Analysis thread. */
#pragma once

#include "analysis/rows/row.h"
#include "analysis/tree/tree.h"

/* With `is_bare`, short names are the whole ones, and no row is the user's: that saves time. */
void describe_node(struct tree *tree, const struct node *node, bool is_bare, struct arena *arena,
                   struct row *row);
