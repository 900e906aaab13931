/* The browser's way to a profile: it posts requests and takes results, and never waits. Behind it the
 * analysis thread thread answers the latest request, and again whenever there is more to show. One client
 * thread. */
#pragma once

#include "session/result.h"
#include "session/settings.h"

struct session;

struct session *session_new(const struct session_settings *settings);
/* Waits for any file that is being read. Results must be freed first. */
void session_free(struct session *session);

/* Copies the request. It replaces one that has not been started. */
void session_ask(struct session *session, const struct request *request);

/* Readable while a result waits. */
int session_descriptor(const struct session *session);
/* The latest result, for the caller to free; or NULL. */
struct result *session_take(struct session *session);

/* For a live profile. */
void session_set_decay(struct session *session, bool decays);
void session_forget_samples(struct session *session);
