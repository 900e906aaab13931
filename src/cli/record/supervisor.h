/* The small process of ours that perf runs under. It holds the recorded programs' files, stops perf on time,
 * and ends perf as soon as the main process is gone, however that went. This is the code of that process;
 * recorder.h is the main process's side. */
#pragma once

#include "cli/record/perf_command.h"

/* What the supervisor sends when perf has begun to record, and when it has ended. */
struct perf_state {
    bool has_ended;
    bool was_stopped; /* by a signal, an order or --duration */
    bool is_time_up;
    int wait_status; /* perf ends as its command did, unless it fails itself */
    /* Nanoseconds of CLOCK_MONOTONIC between which perf surely recorded, or 0 where that is not known. */
    uint64_t first_time;
    uint64_t last_time;
};

struct supervisor_channels {
    int lifeline; /* a socket: states go out, any byte orders a stop, and its end means that nobody listens */
    int stream;   /* perf's standard output under `top`, and else -1 */
    int messages; /* the same for its standard error */
};

/* Call it in a fresh fork of a process without threads. perf gets `signal_mask`. */
G_NORETURN void supervisor_run(const struct perf_job *job, struct supervisor_channels channels,
                               const sigset_t *signal_mask);
