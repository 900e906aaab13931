/* Sends each record to the part of the reader that understands it. Loader thread. */
#pragma once

#include "import/perf/recording.h"

/* These set up and free the recording with all the parts of its reader. */
void dispatch_begin(struct recording *recording, const struct importer *importer, bool swap);
void dispatch_end(struct recording *recording);

/* Applies a record that describes the file itself, as soon as it is met. */
void dispatch_description(struct recording *recording, const struct record *record);
/* Declares the events that are new, and fails if their samples cannot be told apart. */
bool dispatch_declare_events(struct recording *recording, GError **error);
/* Takes a record from the kernel that has a time and is no sample, as soon as it is met. */
bool dispatch_preview_other(struct recording *recording, const struct record *record, GError **error);
/* Applies a record from the kernel. These must come in time order; `time` is 0 for one that has none. Each
 * one enters the pipeline, and its bytes must stay in place while it is there. */
bool dispatch_record(struct recording *recording, const uint8_t *bytes, uint64_t time, GError **error);
/* For a live stream that has been quiet for a while. */
bool dispatch_idle(struct recording *recording, GError **error);
/* After the last record: adds what was held back, and the notes about the recording. */
bool dispatch_finish(struct recording *recording, GError **error);

static inline bool dispatch_expect_sample(struct recording *recording, GError **error)
{
    return G_LIKELY(recording->settled_events == recording->attributes.attributes->len) ||
           dispatch_declare_events(recording, error);
}
