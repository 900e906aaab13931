/* Holds a pthread mutex to the end of the enclosing block. */
#pragma once

#include <pthread.h>

static inline pthread_mutex_t *lock_acquire(pthread_mutex_t *mutex)
{
    pthread_mutex_lock(mutex);
    return mutex;
}

static inline void lock_release(pthread_mutex_t *const *mutex)
{
    pthread_mutex_unlock(*mutex);
}

#define HOLD_LOCK(mutex)                                                                                     \
    pthread_mutex_t *const held_lock __attribute__((cleanup(lock_release), unused)) = lock_acquire(mutex)
