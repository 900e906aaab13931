/* Which of a profile's events a scope means. scope_find_event and scope_check, which any thread may call, are
 * declared with the scope. */
#pragma once

#include "analysis/query/query.h"

/* The series of a selection of that event, with nothing in their wholes yet. */
struct scale scope_scale(const struct scope *scope, const struct summary *summary, event_id event);
/* Whether the base is another event of the same input, as in differential folded stacks. */
bool scale_base_is_event(const struct scale *scale);

/* Whether the side has samples of an event that counts only user code. */
bool side_skips_kernel(const struct summary *summary, enum side side);
