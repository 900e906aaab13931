/* Wakes the analysis thread when any other thread has something for it. A ring is not lost if no one waits.
 */
#pragma once

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

#define NO_DEADLINE INT64_MAX

struct wakeup {
    pthread_mutex_t lock;
    pthread_cond_t signalled;
    bool is_signalled;
};

void wakeup_init(struct wakeup *wakeup);
void wakeup_signal(struct wakeup *wakeup);
/* The deadline is on the clock of g_get_monotonic_time. */
void wakeup_wait(struct wakeup *wakeup, int64_t deadline);
