/* Puts into a row what a node is called, and what else is said of it. Analyst thread. */
#pragma once

#include "analysis/row.h"
#include "analysis/tree.h"

void describe_node(struct tree *tree, const struct node *node, struct arena *arena, struct row *row);
