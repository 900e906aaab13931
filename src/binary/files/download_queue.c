#include "binary/files/download_queue.h"

#include "base/threads/lock.h"
#include "base/threads/worker_pool.h"

#include <glib.h>

struct queued_download {
    struct job job;
    struct download_queue *queue;
    enum download_kind kind;
    struct build_id id;
    char *name;
    GArray *requesters; /* uint32_t */
    char *path;
    bool has_ended;
    bool is_announced;
};

struct download_queue {
    const struct binary_settings *settings;
    download_listener *announce;
    void *listener;
    atomic_bool is_cancelled;
    struct wakeup unheard; /* the pool needs one */

    pthread_mutex_t lock;
    pthread_cond_t has_news;
    struct worker_pool *workers; /* NULL until the first download */
    GHashTable *downloads;       /* by key_of */
};

struct download_queue *download_queue_new(const struct binary_settings *settings, download_listener *announce,
                                          void *listener)
{
    struct download_queue *queue = g_new(struct download_queue, 1);
    *queue =
        (struct download_queue){settings,
                                announce,
                                listener,
                                .lock = PTHREAD_MUTEX_INITIALIZER,
                                .has_news = PTHREAD_COND_INITIALIZER,
                                .downloads = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    wakeup_init(&queue->unheard);
    return queue;
}

void download_queue_cancel(struct download_queue *queue)
{
    HOLD_LOCK(&queue->lock);
    atomic_store(&queue->is_cancelled, true);
    pthread_cond_broadcast(&queue->has_news);
}

void download_queue_free(struct download_queue *queue)
{
    download_queue_cancel(queue);
    g_clear_pointer(&queue->workers, worker_pool_free);
    g_hash_table_unref(queue->downloads);
    g_free(queue);
}

static char *key_of(enum download_kind kind, const struct build_id *id)
{
    char text[BUILD_ID_TEXT_SIZE];
    return g_strdup_printf("%d %s", kind, build_id_format(id, text));
}

/* The listener is called without the lock, as it has locks of its own that are held while asking. */
static void run_download(struct job *job)
{
    struct queued_download *download = (struct queued_download *)job;
    struct download_queue *queue = download->queue;
    char *path = debuginfod_download(queue->settings, download->kind, &download->id, download->name,
                                     &queue->is_cancelled);
    pthread_mutex_lock(&queue->lock);
    download->path = path;
    download->has_ended = true;
    pthread_mutex_unlock(&queue->lock);
    for (guint i = 0; path && i < download->requesters->len; i++)
        queue->announce(queue->listener, g_array_index(download->requesters, uint32_t, i));
    HOLD_LOCK(&queue->lock);
    download->is_announced = true;
    pthread_cond_broadcast(&queue->has_news);
}

/* Finished jobs are never collected, so this runs only when the pool is freed. */
static void free_download(struct job *job, bool has_run G_GNUC_UNUSED)
{
    g_autofree struct queued_download *download = (struct queued_download *)job;
    g_array_unref(download->requesters);
    g_free(download->name);
    g_free(download->path);
}

static struct queued_download *start_download(struct download_queue *queue, enum download_kind kind,
                                              const struct build_id *id, const char *name)
{
    struct queued_download *download = g_new(struct queued_download, 1);
    *download = (struct queued_download){{run_download, free_download},
                                         queue,
                                         kind,
                                         *id,
                                         g_strdup(name),
                                         .requesters = g_array_new(FALSE, FALSE, sizeof(uint32_t))};
    g_hash_table_insert(queue->downloads, key_of(kind, id), download);
    if (!queue->workers)
        queue->workers = worker_pool_new(&queue->unheard);
    /* The loader may be waiting for a program, to unwind with. */
    worker_pool_submit(queue->workers, &download->job, kind == DOWNLOAD_EXECUTABLE ? AT_ONCE : IN_TURN);
    return download;
}

char *download_queue_get(struct download_queue *queue, uint32_t requester, enum download_kind kind,
                         const struct build_id *id, const char *name)
{
    g_autofree char *key = key_of(kind, id);
    HOLD_LOCK(&queue->lock);
    if (!debuginfod_can_download(id) || atomic_load(&queue->is_cancelled))
        return NULL;
    struct queued_download *download = g_hash_table_lookup(queue->downloads, key);
    if (!download)
        download = start_download(queue, kind, id, name);
    if (!download->has_ended)
        g_array_append_val(download->requesters, requester);
    return g_strdup(download->path);
}

void download_queue_await(struct download_queue *queue, enum download_kind kind, const struct build_id *id)
{
    g_autofree char *key = key_of(kind, id);
    HOLD_LOCK(&queue->lock);
    const struct queued_download *download = g_hash_table_lookup(queue->downloads, key);
    while (download && !download->is_announced && !atomic_load(&queue->is_cancelled))
        pthread_cond_wait(&queue->has_news, &queue->lock);
}
