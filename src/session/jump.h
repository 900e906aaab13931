/* Puts a request's cursor on a row: it carries out a jump, or follows the cursor's function when its node is
 * gone. Analysis thread. */
#pragma once

#include "session/caches/view_cache.h"

/* The rows must be up to date with the request, and are so again afterwards: a jump opens what leads to its
 * end. `outcome` is set by a jump to a match. Returns false, with the jump still to do, if cancelled. */
bool jump_resolve(struct view_cache *views, struct request *request, struct search_outcome *outcome,
                  const atomic_bool *cancel);
