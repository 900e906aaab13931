/* Makes the samples of critical-path from those of wall-time. Loader thread. */
#pragma once

#include "import/perf/waits/wall_samples.h"
#include "profile/thread_history.h"

struct critical_path {
    event_id event;
    uint32_t first_sample; /* wall-time before this one has been dealt with */
    uint64_t start;        /* and so has the time before this */
    int32_t main_tid;      /* of the recorded command, or 0 */
};

/* Adds the path through the samples that are new in `samples->store`. A file has one path, and a live profile
 * one for each time that this is called. */
void critical_path_extend(struct critical_path *path, struct wall_samples *samples);
