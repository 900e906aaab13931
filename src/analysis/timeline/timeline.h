/* Each thread's weight over time. Made on the analysis thread, and then immutable and counted. */
#pragma once

#include "analysis/query/filter.h"
#include "analysis/rows/number_text.h"

struct selection;

struct lane {
    const char *comm; /* its last */
    int32_t pid;
    int32_t tid;
    uint32_t input;
    struct tally tally;
    float *buckets;
};

struct timeline {
    struct refcount refcount;
    struct scale scale;
    uint64_t duration; /* each input starts at 0; 0 when samples have no time */
    uint32_t bucket_count;
    float *all;    /* the sum of the lanes */
    float busiest; /* bucket of any one lane */
    GArray *lanes; /* struct lane, heaviest first */
    struct arena storage;
};

/* All times are drawn, but lanes weigh only what `times`, which may be NULL, keeps. NULL if it is cancelled.
 */
struct timeline *timeline_new(const struct selection *selection, const struct filter *times,
                              uint32_t bucket_count, const atomic_bool *cancel);
struct timeline *timeline_retain(struct timeline *timeline);
/* Takes NULL too. */
void timeline_release(struct timeline *timeline);

/* The times since the start that fall into buckets `first` to `last`. */
struct number_range timeline_interval(const struct timeline *timeline, uint32_t first, uint32_t last);
