/* The filters that look at a stack's frames. Analyst thread, with a team for a large selection. */
#pragma once

#include "analysis/selection.h"

/* Drops the entries that the scope's filters refuse, and notes the functions that they hide. */
void selection_sift(struct selection *selection);
