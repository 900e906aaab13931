/* How many samples each leaf frame has, over all recorded events, for the checks.
 * Zero-initialize it. One thread at a time. */
#pragma once

#include "profile/snapshot.h"

struct sample_count {
    uint64_t samples;
    uint64_t walked;  /* of those, the ones whose user stack was walked by frame pointers */
    uint64_t strayed; /* and of those, the ones with no caller, or a first one in no mapping */
};

struct sample_counts {
    struct sample_store *store;
    uint32_t counted;              /* how many of the store's samples */
    struct column ends;            /* struct stack_ends, by stack id */
    struct sample_count *of_leaf;  /* by frame id */
    uint32_t frame_count;          /* its length */
    struct sample_count truncated; /* under [truncated] */
    uint64_t total;
};

void sample_counts_deinit(struct sample_counts *counts);

/* Reads only the samples that are new since the last snapshot. */
void sample_counts_update(struct sample_counts *counts, const struct snapshot *snapshot);

/* What one sample of each context counts for. The caller frees it. */
struct sample_count *sample_counts_of_contexts(const struct snapshot *snapshot);

static inline double sample_counts_share(const struct sample_counts *counts, uint64_t samples)
{
    return counts->total ? (double)samples / (double)counts->total : 0;
}
