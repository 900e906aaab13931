/* Decides what each event says about time: which is the clock, and which mark switches and wake-ups. Loader
 * thread. */
#pragma once

#include "import/perf/recording.h"

/* For the attributes from `first` on, which must have been declared. It also gives tracepoints their formats.
 */
void roles_assign(struct recording *recording, uint32_t first);
