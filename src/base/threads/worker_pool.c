#include "base/threads/worker_pool.h"

#include "base/threads/lock.h"
#include "base/threads/thread.h"

#include <glib.h>
#include <stdatomic.h>

struct worker_pool {
    struct wakeup *wakeup;
    const char *name;
    pthread_mutex_t lock;
    pthread_cond_t has_work;
    GPtrArray *waiting[2]; /* by enum urgency */
    GPtrArray *done;
    bool is_closing;
    unsigned most;
    unsigned count; /* threads start when there is work for them */
    unsigned idle;
    atomic_uint numbered;
    pthread_t threads[MOST_THREADS + 1];
};

static _Thread_local unsigned thread_number;

/* Of the urgent jobs, the latest is the one that the user is looking at. */
static struct job *take_job(struct worker_pool *workers)
{
    HOLD_LOCK(&workers->lock);
    GPtrArray *urgent = workers->waiting[AT_ONCE];
    while (!workers->is_closing && !urgent->len && !workers->waiting[IN_TURN]->len)
        pthread_cond_wait(&workers->has_work, &workers->lock);
    workers->idle--;
    if (workers->is_closing)
        return NULL;
    return urgent->len ? g_ptr_array_steal_index(urgent, urgent->len - 1)
                       : g_ptr_array_steal_index(workers->waiting[IN_TURN], 0);
}

static void *work(void *data)
{
    struct worker_pool *workers = data;
    thread_set_name(workers->name);
    thread_number = atomic_fetch_add(&workers->numbered, 1);
    for (struct job *job; (job = take_job(workers));) {
        job->run(job);
        pthread_mutex_lock(&workers->lock);
        g_ptr_array_add(workers->done, job);
        workers->idle++;
        pthread_mutex_unlock(&workers->lock);
        wakeup_signal(workers->wakeup);
    }
    return NULL;
}

unsigned worker_pool_thread_number(void)
{
    return thread_number;
}

struct worker_pool *worker_pool_new_named(struct wakeup *wakeup, const char *name, unsigned size)
{
    struct worker_pool *workers = g_new(struct worker_pool, 1);
    *workers = (struct worker_pool){wakeup,
                                    name,
                                    PTHREAD_MUTEX_INITIALIZER,
                                    PTHREAD_COND_INITIALIZER,
                                    {g_ptr_array_new(), g_ptr_array_new()},
                                    g_ptr_array_new(),
                                    .most = size};
    return workers;
}

/* One more than the jobs, so that a long job or a download leaves room for what a key asks. */
struct worker_pool *worker_pool_new(struct wakeup *wakeup)
{
    return worker_pool_new_named(wakeup, "worker", thread_jobs() + 1);
}

static void finish_all(GPtrArray *jobs, bool have_run)
{
    for (guint i = 0; i < jobs->len; i++) {
        struct job *job = g_ptr_array_index(jobs, i);
        job->finish(job, have_run);
    }
    g_ptr_array_unref(jobs);
}

void worker_pool_free(struct worker_pool *workers)
{
    pthread_mutex_lock(&workers->lock);
    workers->is_closing = true;
    pthread_cond_broadcast(&workers->has_work);
    pthread_mutex_unlock(&workers->lock);
    for (unsigned i = 0; i < workers->count; i++)
        pthread_join(workers->threads[i], NULL);
    finish_all(workers->done, true);
    finish_all(workers->waiting[AT_ONCE], false);
    finish_all(workers->waiting[IN_TURN], false);
    g_free(workers);
}

void worker_pool_submit(struct worker_pool *workers, struct job *job, enum urgency urgency)
{
    HOLD_LOCK(&workers->lock);
    g_ptr_array_add(workers->waiting[urgency], job);
    if (workers->waiting[AT_ONCE]->len + workers->waiting[IN_TURN]->len > workers->idle &&
        workers->count < workers->most) {
        workers->threads[workers->count++] = thread_start(work, workers);
        workers->idle++;
    }
    pthread_cond_signal(&workers->has_work);
}

struct job *worker_pool_withdraw(struct worker_pool *workers)
{
    HOLD_LOCK(&workers->lock);
    GPtrArray *waiting = workers->waiting[IN_TURN];
    return waiting->len ? g_ptr_array_steal_index(waiting, waiting->len - 1) : NULL;
}

void worker_pool_collect(struct worker_pool *workers)
{
    pthread_mutex_lock(&workers->lock);
    GPtrArray *done = workers->done;
    workers->done = g_ptr_array_new();
    pthread_mutex_unlock(&workers->lock);
    finish_all(done, true);
}
