/* Names the system call of a raw_syscalls sample, from libseccomp's tables. Loader thread. */
#pragma once

#include "import/perf/recording.h"
#include "import/perf/sample_layout.h"

struct system_call {
    const char *name; /* in the profile's pool; NULL if it is not known */
    frame_id frame;   /* "[syscall: NAME]", to be the sample's leaf */
};

/* `leaf` is the sample's own; the new frame is in its module. */
struct system_call system_calls_find(struct recording *recording, const struct attribute *attribute,
                                     const struct raw_sample *sample, const struct address_space *space,
                                     frame_id leaf);
void system_calls_deinit(struct recording *recording);
