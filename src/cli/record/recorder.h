/* One run of perf for `record` or `top`, as the main process sees it. Start it before any thread. Main
 * thread. */
#pragma once

#include "cli/record/supervisor.h"

struct recorder {
    struct perf_job job;
    struct perf_state state; /* as last heard */
    GPtrArray *warnings;     /* sentences on what this recording will lack */
    pid_t supervisor;
    struct supervisor_channels channels; /* our ends of them */
};

/* `output` is NULL for a stream. Fails, with the remedy, where perf or the command is missing or the kernel
 * would refuse. Call recorder_deinit either way. */
bool recorder_init(struct recorder *recorder, const struct record_options *options, const GPtrArray *command,
                   const char *output, GError **error);
void recorder_deinit(struct recorder *recorder);

/* Where perf attaches, this returns once it is recording or has given up. perf gets `signal_mask`. */
bool recorder_start(struct recorder *recorder, const sigset_t *signal_mask, GError **error);
/* Updates `state` if news comes in that time, and says whether it did. -1 waits without end. */
bool recorder_listen(struct recorder *recorder, int milliseconds);
void recorder_order_stop(const struct recorder *recorder);
/* Returns when the supervisor has done its work and gone. */
void recorder_finish(struct recorder *recorder);

/* These return text for the caller to free. */
char *recorder_describe_target(const struct recorder *recorder);
/* How perf or the command failed, or NULL if neither did. `is_whole` says that perf finished its output. */
char *recorder_describe_failure(const struct recorder *recorder, bool is_whole);
