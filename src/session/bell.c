#include "session/bell.h"

#include "base/lock.h"

#include <glib.h>

void bell_init(struct bell *bell)
{
    *bell = (struct bell){.lock = PTHREAD_MUTEX_INITIALIZER};
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&bell->ringing, &attributes);
    pthread_condattr_destroy(&attributes);
}

void bell_ring(struct bell *bell)
{
    HOLD_LOCK(&bell->lock);
    bell->has_rung = true;
    pthread_cond_signal(&bell->ringing);
}

void bell_wait(struct bell *bell, int64_t deadline)
{
    const struct timespec until = {deadline / G_USEC_PER_SEC, deadline % G_USEC_PER_SEC * 1000};
    HOLD_LOCK(&bell->lock);
    for (int status = 0; !bell->has_rung && status == 0;)
        status = deadline == NO_DEADLINE ? pthread_cond_wait(&bell->ringing, &bell->lock)
                                         : pthread_cond_timedwait(&bell->ringing, &bell->lock, &until);
    bell->has_rung = false;
}
