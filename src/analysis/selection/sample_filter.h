/* The filters that look at a sample and not at its stack, and the series that a sample counts for. Most of
 * that depends only on its context, and is decided once for each. Analysis thread. */
#pragma once

#include "analysis/selection/selection.h"

/* An event counts twice if both it and a sum that includes it are shown. */
enum { MOST_SERIES_OF_CONTEXT = 3 };

/* Where the samples of one context are added. */
struct context_use {
    uint64_t factors[MOST_SERIES_OF_CONTEXT]; /* from its decimals to those of the series */
    uint64_t samples;                         /* that each stored one stands for */
    uint32_t group;
    uint8_t series[MOST_SERIES_OF_CONTEXT];
    uint8_t series_count; /* 0 if they are filtered out */
};

/* By context id, with every group 0. The caller frees them. */
struct context_use *context_uses_new(const struct selection *selection, const atomic_bool *cancel);

/* Whether the time filter keeps any of the sample. Of a wait, it may keep only a part of `*weight`. */
bool sample_is_in_time(const struct snapshot *snapshot, const struct filter *times,
                       const struct sample *sample, uint64_t *weight);
