/* The drafts of recent return addresses. Most of a call chain is found here, with no search for a mapping,
 * and in memory small enough to stay near the processor. Each thread that builds stacks has its own. */
#pragma once

#include "profile/ids.h"

#include <glib.h>
#include <stdbool.h>

enum { CALLER_CACHE_BITS = 15 };

struct cached_caller {
    uint64_t address; /* or a place in an object */
    uint32_t stamp;   /* of the address space as it was then, or of that object; 0 in an empty slot */
    frame_id frame;
};

/* Zero-initialize it. */
struct caller_cache {
    _Alignas(sizeof(struct cached_caller)) struct cached_caller slots[1 << CALLER_CACHE_BITS];
};

/* Whether `*slot` holds this address. If it does not, the address belongs there. */
static inline bool caller_cache_find(struct caller_cache *cache, uint32_t stamp, uint64_t address,
                                     struct cached_caller **slot)
{
    *slot = &cache->slots[(address + stamp) * 0x9e3779b97f4a7c15ULL >> (64 - CALLER_CACHE_BITS)];
    return G_LIKELY((*slot)->address == address && (*slot)->stamp == stamp);
}
