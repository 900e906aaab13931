#include "base/threads/sequence_queue.h"

#include "base/threads/lock.h"
#include "base/threads/thread.h"

#include <string.h>

/* Enough batches that neither thread waits while the other is briefly off its core. */
enum { BATCH_COUNT = 8, BATCH_SEQUENCES = 2048, BATCH_VALUES = 1 << 16 };

struct batch {
    struct sequence_table *table;
    uint32_t *values;
    size_t used;
    size_t capacity;
    uint32_t count;
    struct sequence_request requests[BATCH_SEQUENCES];
};

struct sequence_queue {
    struct batch *batches[BATCH_COUNT]; /* a ring; the one at `handed` is being filled */
    pthread_t thread;
    bool needs_flush; /* only the adding thread uses this, so it can look without the lock */

    pthread_mutex_t lock;
    pthread_cond_t has_changed;
    uint64_t handed;
    uint64_t done;
    bool is_closing;
};

static void intern_batch(struct batch *batch)
{
    sequence_table_intern_all(batch->table, batch->values, batch->requests, batch->count);
    batch->count = 0;
    batch->used = 0;
}

static void *serve(void *data)
{
    thread_set_name("interner");
    struct sequence_queue *queue = data;
    HOLD_LOCK(&queue->lock);
    while (!queue->is_closing) {
        if (queue->done == queue->handed) {
            pthread_cond_wait(&queue->has_changed, &queue->lock);
            continue;
        }
        pthread_mutex_unlock(&queue->lock);
        intern_batch(queue->batches[queue->done % BATCH_COUNT]);
        pthread_mutex_lock(&queue->lock);
        queue->done++;
        pthread_cond_signal(&queue->has_changed);
    }
    return NULL;
}

static void wait_for_backlog(struct sequence_queue *queue, uint64_t most)
{
    HOLD_LOCK(&queue->lock);
    while (queue->handed - queue->done > most)
        pthread_cond_wait(&queue->has_changed, &queue->lock);
}

static void hand_over(struct sequence_queue *queue)
{
    if (queue->handed == 0)
        queue->thread = thread_start(serve, queue);
    pthread_mutex_lock(&queue->lock);
    queue->handed++;
    pthread_mutex_unlock(&queue->lock);
    pthread_cond_signal(&queue->has_changed);
    wait_for_backlog(queue, BATCH_COUNT - 1);
    if (queue->handed < BATCH_COUNT)
        queue->batches[queue->handed] = g_new0(struct batch, 1);
}

struct sequence_queue *sequence_queue_new(void)
{
    struct sequence_queue *queue = g_new(struct sequence_queue, 1);
    *queue = (struct sequence_queue){{g_new0(struct batch, 1)},
                                     .lock = PTHREAD_MUTEX_INITIALIZER,
                                     .has_changed = PTHREAD_COND_INITIALIZER};
    return queue;
}

void sequence_queue_free(struct sequence_queue *queue)
{
    pthread_mutex_lock(&queue->lock);
    queue->is_closing = true;
    pthread_mutex_unlock(&queue->lock);
    pthread_cond_signal(&queue->has_changed);
    if (queue->handed)
        pthread_join(queue->thread, NULL);
    for (int i = 0; i < BATCH_COUNT && queue->batches[i]; i++) {
        g_free(queue->batches[i]->values);
        g_free(queue->batches[i]);
    }
    g_free(queue);
}

void sequence_queue_add(struct sequence_queue *queue, struct sequence_table *table, const uint32_t *values,
                        uint32_t length, uint32_t *id)
{
    struct batch *batch = queue->batches[queue->handed % BATCH_COUNT];
    if (batch->used + length >= batch->capacity) {
        batch->capacity = 2 * (batch->used + length) + 1;
        batch->values = g_renew(uint32_t, batch->values, batch->capacity);
    }
    /* These cache lines were last read by the interning thread, so writing them would stall without this. */
    prefetch_for_writing((char *)(batch->values + batch->used) + PREFETCH_LEAD);
    prefetch_for_writing((char *)(batch->values + batch->used) + PREFETCH_LEAD + CACHE_LINE_SIZE);
    prefetch_for_writing((char *)&batch->requests[batch->count] + PREFETCH_LEAD);
    memcpy(batch->values + batch->used, values, length * sizeof *values);
    queue->needs_flush = true;
    batch->table = table;
    batch->used += length;
    batch->requests[batch->count].length = length;
    batch->requests[batch->count++].id = id;
    if (batch->count == BATCH_SEQUENCES || batch->used >= BATCH_VALUES)
        hand_over(queue);
}

void sequence_queue_flush(struct sequence_queue *queue)
{
    if (!queue->needs_flush)
        return;
    queue->needs_flush = false;
    wait_for_backlog(queue, 0);
    intern_batch(queue->batches[queue->handed % BATCH_COUNT]);
}
