/* The two queries that follow wake-ups from one thread to another: the critical path of a chosen thread, and
 * what the wakers of some waits were doing. Both answer with parts of wall-time's samples, which a selection
 * sums in place of those of its event. Analysis thread. */
#pragma once

#include "analysis/selection/selection.h"

/* Sets the selection's `followed` and `spent_filters`, or its `failure`, if its scope asks for either. */
void selection_follow_wake_ups(struct selection *selection, const atomic_bool *cancel);
