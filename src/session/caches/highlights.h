/* Which rows match the search. A pattern can take very long on one name, so the thread that reads the keys
 * must never run it. Analysis thread. */
#pragma once

#include "base/threads/cancel.h"
#include "session/request.h"

/* Zero-initialize it. */
struct highlights {
    char *pattern;
    GRegex *compiled;             /* NULL once it has given up */
    struct key_map match_of_name; /* by the address of a function's name */
    struct listing *listing;
    GBytes *matches; /* a bool for each of its rows; NULL without a pattern */
};

void highlights_deinit(struct highlights *highlights);

/* Both may be NULL. False if it is cancelled. */
bool highlights_update(struct highlights *highlights, const char *pattern, struct listing *listing,
                       const atomic_bool *cancel);
