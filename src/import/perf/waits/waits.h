/* Derives wall-time, wait-time, latency and critical-path from a recording's switch records. This is the
 * folder's interface: it reads the records, and the schedule does the rest. Loader thread. */
#pragma once

#include "import/perf/recording.h"
#include "import/perf/sample_layout.h"

/* Declares the derived events, after the recorded ones, and sets `recording->waits`. */
void waits_begin(struct recording *recording);
void waits_free(struct waits *waits);

/* The rest may be called only after that. */

/* Takes each record that has a time, as soon as it is met. */
void waits_preview(struct recording *recording, const struct attribute *attribute,
                   const struct record *record, uint64_t time);

/* These take the records in time order, before the machine does. `stack` is in the builder's present store.
 */
void waits_take_sample(struct recording *recording, const struct attribute *attribute,
                       const struct raw_sample *raw, uint64_t time, stack_id stack,
                       enum truncation truncation);
void waits_take_record(struct recording *recording, const struct record *record, uint64_t time);
/* Must follow each of those two. Reports a failure, and reaches a checkpoint when one is due. */
bool waits_settle(struct recording *recording, GError **error);

/* For a live stream that is quiet: its threads still wait. */
bool waits_pass_idle_time(struct recording *recording, GError **error);
bool waits_finish(struct recording *recording, GError **error);
