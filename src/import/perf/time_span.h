/* Writes into a finished perf.data file how long it was recorded. perf itself notes only the first and the
 * last sample, so a process that did nothing but wait would seem to have no length. Any thread. */
#pragma once

#include "base/error.h"

#include <stdint.h>

/* The times are nanoseconds of the recording's clock. The file must be one that this machine's perf wrote
 * with --timestamp-boundary. */
bool perf_data_set_time_span(const char *path, uint64_t first, uint64_t last, GError **error);
