/* The notes on what a recording could not tell of its waits. Loader thread. */
#pragma once

#include "import/perf/recording.h"
#include "import/perf/waits/schedule.h"
#include "import/perf/waits/wake_ups.h"

void wait_notes_add(const struct recording *recording, const struct schedule *schedule,
                    const struct wake_ups *wake_ups);
