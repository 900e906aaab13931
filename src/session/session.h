/* The browser's way to a profile: it posts requests and takes results, and never waits. Behind it the
 * analysis thread answers the latest request, and again whenever there is more to show. One thread calls
 * these. */
#pragma once

#include "session/result.h"
#include "session/task.h"

struct session;

struct session *session_new(const struct session_settings *settings);
/* Waits for any file that is being read, and for a task that is running. Results must be freed first. */
void session_free(struct session *session);

/* Copies the request, whose serial is not 0. It replaces and cancels the one before. */
void session_ask(struct session *session, const struct request *request);
/* Takes the task, which comes back through session_take_task. */
void session_start_task(struct session *session, struct task *task);

/* Once this is readable, call session_take, and then session_take_task until it returns NULL. */
int session_descriptor(const struct session *session);
/* The latest result, for the caller to free; or NULL. */
struct result *session_take(struct session *session);
/* A task that has ended, for the caller to free; or NULL. */
struct task *session_take_task(struct session *session);

/* For a live profile. */
void session_set_decay(struct session *session, bool decays);
void session_forget_samples(struct session *session);
