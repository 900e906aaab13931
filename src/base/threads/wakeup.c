#include "base/threads/wakeup.h"

#include "base/threads/lock.h"

#include <glib.h>

void wakeup_init(struct wakeup *wakeup)
{
    *wakeup = (struct wakeup){.lock = PTHREAD_MUTEX_INITIALIZER};
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&wakeup->signalled, &attributes);
    pthread_condattr_destroy(&attributes);
}

void wakeup_signal(struct wakeup *wakeup)
{
    HOLD_LOCK(&wakeup->lock);
    wakeup->is_signalled = true;
    pthread_cond_signal(&wakeup->signalled);
}

void wakeup_wait(struct wakeup *wakeup, int64_t deadline)
{
    const struct timespec until = {deadline / G_USEC_PER_SEC, deadline % G_USEC_PER_SEC * 1000};
    HOLD_LOCK(&wakeup->lock);
    for (int status = 0; !wakeup->is_signalled && status == 0;)
        status = deadline == NO_DEADLINE ? pthread_cond_wait(&wakeup->signalled, &wakeup->lock)
                                         : pthread_cond_timedwait(&wakeup->signalled, &wakeup->lock, &until);
    wakeup->is_signalled = false;
}
