/* How long the recorded program ran, and how busy it kept the machine. Any thread. */
#pragma once

#include "profile/snapshot.h"

/* Of the new side's inputs together, from the first sample of each to its last; 0 without times. */
double run_seconds(const struct summary *summary);
/* Processor time over that; 0 if the profile does not tell. */
double run_cores_busy(const struct summary *summary);
