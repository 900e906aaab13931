/* Each thread's samples of wall-time in the order of time, and the walk back along the wake-ups between them.
 * It only reads samples that are complete, so any thread may use one of its own. */
#pragma once

#include "base/threads/cancel.h"
#include "profile/labels.h"
#include "profile/samples.h"

#define WALL_TIME_EVENT "wall-time"
#define WAIT_TIME_EVENT "wait-time"
#define LATENCY_EVENT "latency"
#define CRITICAL_PATH_EVENT "critical-path"

/* A wait has this label if a known thread ended it. So has a new thread's first wait for a CPU, and there the
 * waker is the thread that made it. */
#define WAKER_LABEL "waker"

struct time_range {
    uint64_t start;
    uint64_t end;
};

/* The samples of one input's wall-time, among those from `first_sample` up to `sample_count`. */
struct history_source {
    const struct sample_store *store;
    const struct label_table *labels;
    uint32_t first_sample;
    uint32_t sample_count;
    uint32_t context_count;
    event_id wall_time;
    uint32_t input;
};

struct thread_track {
    int32_t tid;
    uint32_t count;
    uint32_t *samples; /* indexes into the store, oldest first */
};

struct thread_history;

/* `cancel` may be NULL. Once it is set, the history may lack samples. */
struct thread_history *thread_history_new(const struct history_source *source, const atomic_bool *cancel);
void thread_history_free(struct thread_history *history);

/* NULL for a thread without samples. */
const struct thread_track *thread_history_track(const struct thread_history *history, int32_t tid);
/* The thread that ran last or, if none ran, any; NULL without samples. `end` is that of all samples. */
const struct thread_track *thread_history_last_to_run(const struct thread_history *history, uint64_t *end);
/* The track of the thread that a context's label names, or NULL. */
const struct thread_track *thread_history_waker(const struct thread_history *history, context_id context);

/* From the start of its first sample to the end of its last. */
struct time_range thread_track_span(const struct thread_history *history, const struct thread_track *track);
/* How many of its samples start before `time`. */
uint32_t thread_track_seek(const struct thread_history *history, const struct thread_track *track,
                           uint64_t time);

/* Takes the part of a sample that is on the path. Returns false to stop. */
typedef bool path_visitor(void *data, const struct sample *sample, struct time_range part);

/* Visits the critical path, latest part first. It starts in `first` at the end of `range`. At a wait that a
 * recorded thread ended, it goes on in that thread; any other wait is itself on the path. */
void thread_history_walk_back(const struct thread_history *history, const struct thread_track *first,
                              struct time_range range, path_visitor *visit, void *data);
