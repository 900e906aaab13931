/* Judges whether a file is the one that a recording mapped, where no build id can tell: by its inode, its
 * times and the name of the host. Any thread. */
#pragma once

#include "base/code_source.h"

enum identity_verdict {
    IDENTITY_SAME,
    IDENTITY_DOUBTFUL, /* it may be a copy of that file, or another build */
    IDENTITY_OTHER,    /* it has been replaced or rewritten, or never was that file */
};

struct identity_judgement {
    enum identity_verdict verdict;
    const char *reason; /* what follows the path in a sentence; NULL for the same file */
};

/* A file that cannot be read counts as the same, so that opening it reports the cause. */
struct identity_judgement identity_judge(const struct code_source *source, const char *path);

/* perf reads the build ids that it lists from the recorded paths, when the recording ends. This is true if
 * another file had taken the mapped one's place by then, and `source->build_id` is that file's. */
bool identity_id_is_of_replacement(const struct code_source *source);

/* Whether the file at the recorded path was last written before the recording. Recordings for which this
 * holds, and that mapped the same inode, ran the same code. */
bool identity_predates_recording(const struct code_source *source);

/* Fills in the times from the recording's own file. `duration` is that of its samples in nanoseconds, or 0.
 */
void identity_date_recording(struct recording_origin *recording, int descriptor, uint64_t duration);

/* False only if the recording names another host than this one. */
bool identity_may_be_this_host(const struct recording_origin *recording);
