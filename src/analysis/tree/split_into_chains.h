/* Splits a node into whole call chains, for the flat and folded modes. Analysis thread. */
#pragma once

#include "analysis/tree/tree.h"

/* Leaves the node unsplit if it is cancelled. */
void split_into_chains(struct tree *tree, struct node *node);
