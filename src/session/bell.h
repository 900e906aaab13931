/* Wakes the analyst when any other thread has something for it. A ring is not lost if no one waits. */
#pragma once

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

#define NO_DEADLINE INT64_MAX

struct bell {
    pthread_mutex_t lock;
    pthread_cond_t ringing;
    bool has_rung;
};

void bell_init(struct bell *bell);
void bell_ring(struct bell *bell);
/* The deadline is on the clock of g_get_monotonic_time. */
void bell_wait(struct bell *bell, int64_t deadline);
