/* What passes between the browser and the analysis thread. Of requests and of results it holds only the
 * latest; tasks all get through, in order. Any thread may call these, and none of them waits. */
#pragma once

#include "session/result.h"
#include "session/task.h"

#include <pthread.h>
#include <stdatomic.h>

struct mailbox {
    int descriptor;          /* readable once a result or a finished task has come */
    atomic_bool has_request; /* also the flag that cancels the work on the request before */
    pthread_mutex_t lock;
    struct request request;
    struct result *result;
    GQueue new_tasks;
    GQueue finished_tasks;
};

void mailbox_init(struct mailbox *mailbox);
void mailbox_deinit(struct mailbox *mailbox);

/* Copies it. */
void mailbox_put_request(struct mailbox *mailbox, const struct request *request);
/* If one has come, frees what `request` holds and moves the new one there. */
bool mailbox_take_request(struct mailbox *mailbox, struct request *request);

/* The rest pass ownership, and taking returns NULL when there is nothing. */
void mailbox_put_result(struct mailbox *mailbox, struct result *result);
/* Makes the descriptor unreadable, so the finished tasks must be taken after it. */
struct result *mailbox_take_result(struct mailbox *mailbox);

void mailbox_put_task(struct mailbox *mailbox, struct task *task);
struct task *mailbox_take_task(struct mailbox *mailbox);
void mailbox_put_finished_task(struct mailbox *mailbox, struct task *task);
struct task *mailbox_take_finished_task(struct mailbox *mailbox);
