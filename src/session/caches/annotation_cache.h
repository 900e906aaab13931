/* Keeps the annotated code and the side list for the row under the cursor. Workers make them, one job at a
 * time for each. Analysis thread. */
#pragma once

#include "session/caches/view_cache.h"

struct annotation_cache {
    struct view_cache *views;
    struct annotated_code *code;
    struct side_list *side_list;
    /* Hashes of what was last started, and of all that the wanted ones depend on. */
    uint64_t code_started;
    uint64_t code_wanted;
    uint64_t side_list_started;
    uint64_t side_list_wanted;
    bool is_making_code;
    bool is_making_side_list;
};

void annotation_cache_deinit(struct annotation_cache *cache);

/* Starts what is needed, and puts what there is into the result. */
void annotation_cache_update(struct annotation_cache *cache, const struct request *whole,
                             struct result *result);
