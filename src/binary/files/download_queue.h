/* Runs debuginfod's downloads on threads of its own, so that nothing else waits for a server. Any thread. */
#pragma once

#include "binary/files/debuginfod.h"

struct download_queue;

/* Called on one of the queue's threads, once for each requester of a file that has arrived. */
typedef void download_listener(void *listener, uint32_t requester);

struct download_queue *download_queue_new(const struct binary_settings *settings, download_listener *announce,
                                          void *listener);
/* Gives up the downloads in progress, and any that are asked for later. */
void download_queue_cancel(struct download_queue *queue);
void download_queue_free(struct download_queue *queue);

/* As debuginfod_download, if the file has arrived. Else NULL at once, and the download is started. */
char *download_queue_get(struct download_queue *queue, uint32_t requester, enum download_kind kind,
                         const struct build_id *id, const char *name);

/* Waits until the download, if it was asked for, has ended and has been announced. */
void download_queue_await(struct download_queue *queue, enum download_kind kind, const struct build_id *id);
