/* Branch history: a sample's taken branches as frames, with repeated loops collapsed. */
#pragma once

#include "import/perf/samples/stack.h"

void history_count_branches(struct cursor branches, struct branch_totals *totals);

/* Leaf first: the sampled frame, the target and the source of each branch from newest to oldest, and then
 * the sample's callers. As many branch marks follow. The caller frees the result. */
frame_id *history_build(struct stack *stack, struct cursor branches, uint32_t *depth);
