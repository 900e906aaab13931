/* Follows each recorded thread on and off the CPU, and cuts its life into intervals. Times must not go back.
 * Loader thread. */
#pragma once

#include "import/perf/waits/losses.h"
#include "import/perf/waits/reasons.h"
#include "import/perf/waits/wakers.h"
#include "import/perf/waits/wall_samples.h"

/* Where and when a record was written. */
struct moment {
    uint64_t time;
    const char *comm;
    int32_t pid;
    int32_t tid;
    int32_t cpu;
};

struct scheduled_thread;

struct schedule {
    const struct importer *importer;
    struct wall_samples samples;
    struct wait_reasons reasons;
    struct key_map reason_of_stack;
    struct wakers wakers;
    struct losses losses;
    bool has_wake_ups;

    GHashTable *threads; /* struct scheduled_thread by tid, until it exits */
    struct scheduled_thread *recent[64];
    struct key_map thread_counts; /* by pid */
    uint64_t start;               /* of the recording */

    /* Latency is the time that passes, divided by the number of threads that run. */
    uint32_t running_count;
    uint64_t latency_time;
    double latency_clock;

    uint64_t waits_without_stack; /* nanoseconds */
    uint64_t waits_from_start;    /* those of them that began before the recording */
    uint64_t doubtful_waits;      /* nanoseconds in waits that an exit may or may not have ended */
};

void schedule_init(struct schedule *schedule, const struct importer *importer);
void schedule_deinit(struct schedule *schedule);

bool schedule_has_thread(struct schedule *schedule, int32_t tid);

void schedule_fork(struct schedule *schedule, const struct moment *parent, int32_t pid, int32_t tid);
void schedule_rename(struct schedule *schedule, const struct moment *at, bool is_exec);
void schedule_exit(struct schedule *schedule, const struct moment *at, int32_t parent_pid);
void schedule_switch_in(struct schedule *schedule, const struct moment *at);
void schedule_switch_out(struct schedule *schedule, const struct moment *at, bool is_preempted);
void schedule_clock_sample(struct schedule *schedule, const struct moment *at, struct held_stack stack);
/* The stack of the switch that follows. */
void schedule_switch_sample(struct schedule *schedule, const struct moment *at, struct held_stack stack);
void schedule_wake(struct schedule *schedule, const struct moment *at, int32_t woken_tid, bool in_interrupt);

/* A thread that has left no record has been waiting since the start. */
void schedule_add_silent(struct schedule *schedule, const struct moment *thread);

/* Adds the samples of every thread up to `time`. Threads stay in their states. */
void schedule_flush(struct schedule *schedule, uint64_t time);

/* Moves all held stacks to the builder's new store. */
void schedule_follow_store(struct schedule *schedule);
