/* Puts into a row what a node is called, and what else is said of it. Analysis thread. */
#pragma once

#include "analysis/rows/row.h"
#include "analysis/tree/tree.h"

void describe_node(struct tree *tree, const struct node *node, struct arena *arena, struct row *row);
