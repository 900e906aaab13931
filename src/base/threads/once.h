/* Work that the first thread to need it does while the others wait. Any thread.
 *
 *     if (once_begin(&once)) { work(); once_end(&once); }
 */
#pragma once

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

struct once {
    atomic_bool done;
    pthread_mutex_t lock;
};

static inline void once_init(struct once *once)
{
    atomic_init(&once->done, false);
    pthread_mutex_init(&once->lock, NULL);
}

static inline void once_deinit(struct once *once)
{
    pthread_mutex_destroy(&once->lock);
}

static inline bool once_is_done(struct once *once)
{
    return atomic_load_explicit(&once->done, memory_order_acquire);
}

static inline bool once_begin(struct once *once)
{
    if (once_is_done(once))
        return false;
    pthread_mutex_lock(&once->lock);
    if (!once_is_done(once))
        return true;
    pthread_mutex_unlock(&once->lock);
    return false;
}

static inline void once_end(struct once *once)
{
    atomic_store_explicit(&once->done, true, memory_order_release);
    pthread_mutex_unlock(&once->lock);
}
