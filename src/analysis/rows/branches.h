/* What the branch records of a node's samples add up to. Analysis thread. */
#pragma once

#include "analysis/rows/row.h"
#include "analysis/tree/tree.h"

/* NULL where no branch left from the node. */
const struct branch_summary *branches_summarize(const struct tree *tree, const struct node *node,
                                                struct arena *arena);

/* NULL for a type that was not recorded. */
const char *branch_type_name(unsigned type);
