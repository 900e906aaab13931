#include "session/session.h"

#include "base/threads/thread.h"
#include "session/responder.h"

struct session {
    struct workspace *workspace;
    struct mailbox mailbox;
    struct responder responder; /* the analysis thread's own */
    pthread_t thread;
    atomic_bool is_closing;
};

static void *analyse(void *data)
{
    thread_set_name("analysis");
    struct session *session = data;
    for (;;) {
        responder_take_request(&session->responder);
        if (atomic_load(&session->is_closing))
            return NULL;
        responder_answer(&session->responder);
        wakeup_wait(&session->workspace->wakeup, responder_deadline(&session->responder));
    }
}

struct session *session_new(const struct session_settings *settings)
{
    struct session *session = g_new0(struct session, 1);
    session->workspace = workspace_new(settings);
    mailbox_init(&session->mailbox);
    responder_init(&session->responder, session->workspace, &session->mailbox);
    session->thread = thread_start(analyse, session);
    return session;
}

void session_free(struct session *session)
{
    atomic_store(&session->is_closing, true);
    /* Any new request cancels the work in hand. */
    session_ask(session, &(struct request){0});
    pthread_join(session->thread, NULL);
    responder_stop(&session->responder);
    mailbox_deinit(&session->mailbox);
    workspace_free(session->workspace);
    responder_deinit(&session->responder);
    g_free(session);
}

void session_ask(struct session *session, const struct request *request)
{
    mailbox_put_request(&session->mailbox, request);
    wakeup_signal(&session->workspace->wakeup);
}

void session_start_task(struct session *session, struct task *task)
{
    mailbox_put_task(&session->mailbox, task);
    wakeup_signal(&session->workspace->wakeup);
}

int session_descriptor(const struct session *session)
{
    return session->mailbox.descriptor;
}

struct result *session_take(struct session *session)
{
    return mailbox_take_result(&session->mailbox);
}

struct task *session_take_task(struct session *session)
{
    return mailbox_take_finished_task(&session->mailbox);
}

void session_set_decay(struct session *session, bool decays)
{
    loader_set_decay(session->workspace->loader, decays);
}

void session_forget_samples(struct session *session)
{
    loader_forget_samples(session->workspace->loader);
}
