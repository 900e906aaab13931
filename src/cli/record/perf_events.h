/* The events on perf's command line, and how often each is sampled. Main thread. */
#pragma once

#include "cli/record/permissions.h"
#include "cli/record/record_options.h"

/* `level` counts only with --wall. */
void perf_events_add(GStrvBuilder *words, const struct record_options *record, enum wall_level level);
