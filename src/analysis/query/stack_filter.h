/* The filters that look at a stack's frames. Analysis thread, on all cores for a large selection. */
#pragma once

#include "analysis/query/selection.h"

/* Drops the stacks that the scope's filters refuse, and notes the functions that they hide. */
void selection_filter_stacks(struct selection *selection);
