/* Work that is done while the user reads: the lines of the hot modules, and then the trees of the views that
 * are one key away. It is done in steps, each of which gives way to a key at once. Analysis thread. */
#pragma once

#include "session/caches/timeline_cache.h"
#include "session/caches/tree_cache.h"

/* Zero-initialize it. */
struct read_ahead {
    uint32_t next_frame; /* whose lines have not been asked for */
    uint32_t next_query;
    struct query query; /* that the guesses are about */
    function_id function;
    uint64_t naming_version;
};

/* Takes one step, for the request that `in_use` answers. Returns true if there is another to take at once; a
 * step that waits for the workers is followed by their wake-up. */
bool read_ahead_step(struct read_ahead *ahead, struct tree_cache *cache, struct timeline_cache *timeline,
                     const struct request *request, const struct tree *in_use, const atomic_bool *cancel);
