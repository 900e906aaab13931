/* Long work on a selection of the profile, such as an export. It runs on a thread of its own, so that the
 * session goes on answering requests. Unlike requests, tasks are never dropped, and they run in order. */
#pragma once

#include "analysis/query/query.h"
#include "base/threads/cancel.h"

struct binary_set;
struct selection;
struct sequence;
struct session_settings;
struct source_cache;

struct task_input {
    const struct session_settings *settings;
    const struct selection *selection; /* the task's own, as are its frame symbols */
    bool is_loaded;
    const atomic_bool *cancel; /* set when the session is freed */
    const struct sequence *
        *whole_stacks; /* by stack id, with their inferred frames; if the task needs them */
    struct binary_set *binaries;
    struct source_cache *sources;
};

struct task {
    /* Returns a message for the user, which the session frees; or NULL and an error. */
    char *(*run)(const struct task *task, const struct task_input *input, GError **error);
    struct query query;
    bool needs_details; /* the lines of all frames, even if the query does not */
    bool needs_whole_stacks;
    char *argument;

    /* Once it has run. */
    char *message;
    bool has_failed;
};

static inline void task_free(struct task *task)
{
    g_free(task->argument);
    g_free(task->message);
    g_free(task);
}
