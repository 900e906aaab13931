/* Threads that run jobs for one other thread, the pool's owner. Only the owner calls these. */
#pragma once

#include "base/threads/wakeup.h"

/* The first member of a larger struct. */
struct job {
    void (*run)(struct job *job); /* on a worker */
    /* On the owner, which hands over the results and frees the job. At the very end it may not have
     * run. */
    void (*finish)(struct job *job, bool has_run);
};

enum urgency { IN_TURN, AT_ONCE };

struct worker_pool;

/* For whatever reads files. `wakeup` is signalled when a job has run. */
struct worker_pool *worker_pool_new(struct wakeup *wakeup);
/* At most `size` threads, with a name that outlives the pool. */
struct worker_pool *worker_pool_new_named(struct wakeup *wakeup, const char *name, unsigned size);
/* Waits for the jobs that are running, and drops the others. */
void worker_pool_free(struct worker_pool *workers);

void worker_pool_submit(struct worker_pool *workers, struct job *job, enum urgency urgency);
/* Finishes the jobs that have run. */
void worker_pool_collect(struct worker_pool *workers);

/* For a job that is running: the number of its thread, from 0 to below the pool's size. */
unsigned worker_pool_thread_number(void);

/* Takes back the latest IN_TURN job that has not begun, or returns NULL. Neither of its functions is called.
 */
struct job *worker_pool_withdraw(struct worker_pool *workers);
