/* How long the recorded program ran, and how busy it kept the machine. Any thread. */
#pragma once

#include "profile/snapshot.h"

/* Of one side's inputs together, in nanoseconds. Each is 0 if the inputs do not tell. */
struct run_times {
    uint32_t count;
    bool lacks_ends; /* some input gives only the times of its samples, so its run may have been longer */
    double length;   /* from the first record of each to its last */
    double busy;     /* the processor time that the samples stand for */
};

struct run_times run_times_of(const struct summary *summary, enum side side);
/* The length of the longest input of either side, in nanoseconds. */
uint64_t run_longest(const struct summary *summary);

/* The rest are about the new side. NULL if it has no samples of that derived event. */
const struct event *run_find_derived(const struct summary *summary, const char *name, uint32_t *index);
/* The nanoseconds that threads ran, by the switch records; 0 without those. */
double run_switched_in(const struct summary *summary);
double run_seconds(const struct summary *summary);
/* Processor time over that; 0 if the profile does not tell, as once a live one has decayed. */
double run_cores_busy(const struct summary *summary);
