#include "session/bell.h"

#include "base/lock.h"

#include <glib.h>
#include <signal.h>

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

pthread_t thread_start(void *(*run)(void *), void *data)
{
    static const int faults[] = {SIGBUS, SIGSEGV, SIGFPE, SIGILL, SIGABRT, SIGTRAP};
    sigset_t blocked;
    sigset_t before;
    sigfillset(&blocked);
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++)
        sigdelset(&blocked, faults[i]);
    pthread_sigmask(SIG_BLOCK, &blocked, &before);
    pthread_t thread;
    const int status = pthread_create(&thread, NULL, run, data);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (status != 0)
        g_error("cannot start a thread: %s", g_strerror(status));
    return thread;
}
