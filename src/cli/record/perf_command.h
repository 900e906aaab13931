/* The perf record command line for `record` and `top`. Main thread. */
#pragma once

#include "cli/record/permissions.h"
#include "cli/record/record_options.h"

/* What one run of perf is to record, and where to. */
struct perf_job {
    const struct record_options *options;
    const GPtrArray *command; /* may be empty */
    const char *output;       /* NULL for a stream to `top` */
    char *id;                 /* marks the recording, and names the copies that are kept for it */
    GArray *pids;             /* those of -p, and their descendants */
    enum wall_level wall_level;
    bool goes_by_inodes; /* because the build ids that perf would record are wrong */
};

/* For the caller to free. `control` is a socket that perf inherits and answers on, or -1. */
GStrv perf_command_new(const struct perf_job *job, int control);

/* Whether perf attaches to what is running already. A command then only says how long to record. */
bool perf_job_attaches(const struct perf_job *job);
