/* Threads for whatever reads files on the analysis thread's behalf. Only the analysis thread calls these. */
#pragma once

#include "base/threads/wakeup.h"

/* The first member of a larger struct. */
struct job {
    void (*run)(struct job *job); /* on a worker */
    /* On the analysis thread, which hands over the results and frees the job. At the very end it may not have
     * run. */
    void (*finish)(struct job *job, bool has_run);
};

enum urgency { IN_TURN, AT_ONCE };

struct worker_pool;

struct worker_pool *worker_pool_new(struct wakeup *wakeup);
/* Waits for the jobs that are running, and drops the others. */
void worker_pool_free(struct worker_pool *workers);

void worker_pool_submit(struct worker_pool *workers, struct job *job, enum urgency urgency);
/* Finishes the jobs that have run. */
void worker_pool_collect(struct worker_pool *workers);
