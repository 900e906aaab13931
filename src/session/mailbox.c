#include "session/mailbox.h"

#include "base/threads/lock.h"

#include <sys/eventfd.h>
#include <unistd.h>

void mailbox_init(struct mailbox *mailbox)
{
    *mailbox = (struct mailbox){eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK), .lock = PTHREAD_MUTEX_INITIALIZER};
}

void mailbox_deinit(struct mailbox *mailbox)
{
    request_deinit(&mailbox->request);
    g_clear_pointer(&mailbox->result, result_free);
    g_queue_clear_full(&mailbox->new_tasks, (GDestroyNotify)task_free);
    g_queue_clear_full(&mailbox->finished_tasks, (GDestroyNotify)task_free);
    close(mailbox->descriptor);
}

void mailbox_put_request(struct mailbox *mailbox, const struct request *request)
{
    HOLD_LOCK(&mailbox->lock);
    request_deinit(&mailbox->request);
    request_copy(&mailbox->request, request);
    atomic_store(&mailbox->has_request, true);
}

bool mailbox_take_request(struct mailbox *mailbox, struct request *request)
{
    HOLD_LOCK(&mailbox->lock);
    if (!atomic_exchange(&mailbox->has_request, false))
        return false;
    request_deinit(request);
    *request = mailbox->request;
    mailbox->request = (struct request){0};
    return true;
}

void mailbox_put_result(struct mailbox *mailbox, struct result *result)
{
    pthread_mutex_lock(&mailbox->lock);
    struct result *unseen = mailbox->result;
    mailbox->result = result;
    pthread_mutex_unlock(&mailbox->lock);
    g_clear_pointer(&unseen, result_free);
    eventfd_write(mailbox->descriptor, 1);
}

struct result *mailbox_take_result(struct mailbox *mailbox)
{
    eventfd_t count;
    eventfd_read(mailbox->descriptor, &count);
    HOLD_LOCK(&mailbox->lock);
    return g_steal_pointer(&mailbox->result);
}

void mailbox_put_task(struct mailbox *mailbox, struct task *task)
{
    HOLD_LOCK(&mailbox->lock);
    g_queue_push_tail(&mailbox->new_tasks, task);
}

struct task *mailbox_take_task(struct mailbox *mailbox)
{
    HOLD_LOCK(&mailbox->lock);
    return g_queue_pop_head(&mailbox->new_tasks);
}

void mailbox_put_finished_task(struct mailbox *mailbox, struct task *task)
{
    HOLD_LOCK(&mailbox->lock);
    g_queue_push_tail(&mailbox->finished_tasks, task);
    eventfd_write(mailbox->descriptor, 1);
}

struct task *mailbox_take_finished_task(struct mailbox *mailbox)
{
    HOLD_LOCK(&mailbox->lock);
    return g_queue_pop_head(&mailbox->finished_tasks);
}
