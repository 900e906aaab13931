/* The frames of recent return addresses. Most of a call chain is found here, with no search for a mapping,
 * and in memory small enough to stay near the processor. */
#pragma once

#include "base/cursor.h"
#include "import/perf/machine/address_space.h"
#include "profile/profile.h"

enum { CALLER_CACHE_BITS = 14 };

struct cached_caller {
    uint64_t address;
    uint32_t stamp; /* of the address space as it was then; 0 in an empty slot */
    frame_id frame;
};

/* Zero-initialize it. */
struct caller_cache {
    uint32_t last_stamp;
    _Alignas(sizeof(struct cached_caller)) struct cached_caller slots[1 << CALLER_CACHE_BITS];
};

static inline uint32_t caller_cache_stamp(struct caller_cache *cache, struct address_space *space)
{
    if (G_UNLIKELY(!space->stamp)) {
        if (cache->last_stamp == UINT32_MAX)
            g_error("a recording passed its limit of 4 billion mappings");
        space->stamp = ++cache->last_stamp;
    }
    return space->stamp;
}

static inline struct cached_caller *caller_cache_slot(struct caller_cache *cache, uint32_t stamp,
                                                      uint64_t address)
{
    return &cache->slots[(address + stamp) * 0x9e3779b97f4a7c15ULL >> (64 - CALLER_CACHE_BITS)];
}
