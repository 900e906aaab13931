/* What this kernel lets this user record, found by trying. Main thread. */
#pragma once

#include "base/error.h"

#include <sys/types.h>

enum { THIS_PROCESS = 0, ALL_PROCESSES = -1 };

/* How much of a wait can be recorded. */
enum wall_level {
    WALL_TIMES,    /* when each thread ran */
    WALL_STACKS,   /* also where it waited */
    WALL_WAKE_UPS, /* also who ended the wait */
};

/* Fails with the remedy. */
bool permission_check(pid_t pid, GError **error);
/* errno says why not. */
bool permission_to_record(pid_t pid);
bool permission_to_see_kernel(void);
enum wall_level permission_wall_level(void);

/* Whether the kernel can put build ids into the records of mappings, as it can from Linux 5.12. */
bool kernel_records_build_ids(void);
/* perf reads the build ids of a running process's files by their paths. For a container that it cannot enter,
 * it would take the ids of this machine's files. */
bool perf_would_misread_build_ids(const GArray *pids);

/* The largest power of two, up to `wanted` bytes, that may be locked as a buffer for each CPU; or 0 if that
 * is no more than perf takes by itself. */
size_t permitted_buffer_size(size_t wanted);
