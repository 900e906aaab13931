/* Answers by address. Neighbouring addresses mostly have the same one, which is stored once. Any thread. */
#pragma once

#include "base/containers/arena.h"
#include "base/containers/intern_index.h"
#include "base/containers/key_map.h"
#include "binary/addr2line.h"

#include <pthread.h>

struct location_cache {
    pthread_mutex_t lock;
    struct key_map by_address;
    struct intern_index by_content;
    GArray *locations;
    struct arena levels;
};

void location_cache_init(struct location_cache *cache);
void location_cache_deinit(struct location_cache *cache);

bool location_cache_find(struct location_cache *cache, uint64_t address, struct source_location *location);

/* These return the cache's own copy. The first does not note an address for it. */
struct source_location location_cache_intern(struct location_cache *cache, struct source_location location);
struct source_location location_cache_add(struct location_cache *cache, uint64_t address,
                                          struct source_location location);
