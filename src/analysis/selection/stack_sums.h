/* Sums a selection's samples by stack. Analysis thread, on all cores for a large profile. */
#pragma once

#include "analysis/selection/sample_filter.h"

/* Fills in the selection's stacks, or only some of them if it is cancelled. */
void selection_sum_samples(struct selection *selection, const struct context_use *uses,
                           const atomic_bool *cancel);
