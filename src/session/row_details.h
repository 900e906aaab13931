/* Finds what is too costly to know of every row, for the few that are in sight. Analysis thread. */
#pragma once

#include "session/caches/line_texts.h"
#include "session/caches/view_cache.h"

/* Fills the result's `details` and `first_detailed`. */
void row_details_find(struct view_cache *views, struct line_texts *texts, const struct request *request,
                      struct result *result);

/* For a row that is not the user's own. The place is NULL if there is none, or while it is still to come. */
struct my_nearest_line row_details_nearest_line(struct view_cache *views, uint32_t index);
