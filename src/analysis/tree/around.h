/* The roots of the view of one function's callers and callees. Analysis thread. */
#pragma once

#include "analysis/tree/tree.h"

/* The function twice: first leading to its callers, and then to its callees. None if it has no samples. */
void around_add_roots(struct tree *tree);
