#include "binary/addr2line/location_cache.h"

#include "base/hash.h"
#include "base/threads/lock.h"

void location_cache_init(struct location_cache *cache)
{
    *cache = (struct location_cache){.locations = g_array_new(false, false, sizeof(struct source_location))};
    pthread_mutex_init(&cache->lock, NULL);
}

void location_cache_deinit(struct location_cache *cache)
{
    arena_deinit(&cache->levels);
    g_array_unref(cache->locations);
    intern_index_deinit(&cache->by_content);
    key_map_deinit(&cache->by_address);
    pthread_mutex_destroy(&cache->lock);
}

bool location_cache_find(struct location_cache *cache, uint64_t address, struct source_location *location)
{
    HOLD_LOCK(&cache->lock);
    const uint32_t number = key_map_get(&cache->by_address, address);
    if (number != KEY_MAP_ABSENT)
        *location = g_array_index(cache->locations, struct source_location, number);
    return number != KEY_MAP_ABSENT;
}

static uint64_t hash_location(struct source_location location)
{
    uint64_t hash = 0;
    for (uint32_t i = 0; i < location.count; i++) {
        const struct source_level *level = &location.levels[i];
        hash = hash_step(hash_step(hash, (uintptr_t)level->linkage_name), level->line);
    }
    return hash;
}

bool source_locations_equal(struct source_location left, struct source_location right)
{
    if (left.count != right.count)
        return false;
    for (uint32_t i = 0; i < left.count; i++)
        if (left.levels[i].linkage_name != right.levels[i].linkage_name ||
            left.levels[i].label != right.levels[i].label || left.levels[i].file != right.levels[i].file ||
            left.levels[i].line != right.levels[i].line)
            return false;
    return true;
}

static uint32_t intern_location(struct location_cache *cache, struct source_location location)
{
    struct intern_probe probe = intern_index_probe(&cache->by_content, hash_location(location));
    for (uint32_t number; intern_probe_next(&probe, &number);)
        if (source_locations_equal(g_array_index(cache->locations, struct source_location, number), location))
            return number;
    location.levels = arena_copy(&cache->levels, location.levels, location.count * sizeof *location.levels);
    intern_probe_insert(&probe, cache->locations->len);
    g_array_append_val(cache->locations, location);
    return cache->locations->len - 1;
}

struct source_location location_cache_intern(struct location_cache *cache, struct source_location location)
{
    HOLD_LOCK(&cache->lock);
    const uint32_t number = intern_location(cache, location);
    return g_array_index(cache->locations, struct source_location, number);
}

struct source_location location_cache_add(struct location_cache *cache, uint64_t address,
                                          struct source_location location)
{
    HOLD_LOCK(&cache->lock);
    const uint32_t number = intern_location(cache, location);
    key_map_set(&cache->by_address, address, number);
    return g_array_index(cache->locations, struct source_location, number);
}
