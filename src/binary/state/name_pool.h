/* Interned names and paths that any thread may add. */
#pragma once

#include "base/containers/string_pool.h"
#include "base/threads/lock.h"

struct name_pool {
    pthread_mutex_t lock;
    struct string_pool strings;
};

static inline void name_pool_init(struct name_pool *pool)
{
    pthread_mutex_init(&pool->lock, NULL);
    string_pool_init(&pool->strings);
}

static inline void name_pool_deinit(struct name_pool *pool)
{
    string_pool_deinit(&pool->strings);
    pthread_mutex_destroy(&pool->lock);
}

/* NULL stays NULL. */
static inline const char *name_pool_add(struct name_pool *pool, const char *name)
{
    HOLD_LOCK(&pool->lock);
    return string_pool_add(&pool->strings, name);
}

/* The same, and frees `name`. */
static inline const char *name_pool_take(struct name_pool *pool, char *name)
{
    const char *pooled = name_pool_add(pool, name);
    g_free(name);
    return pooled;
}
