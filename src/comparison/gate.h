/* Finds the regressions of a comparison, for --fail-above. Analysis thread. */
#pragma once

#include "analysis/selection/selection.h"

struct regression {
    bool is_whole;
    function_id function; /* unless it is the whole */
    struct cost_storage cost;
    double p_value;   /* one-sided, before the correction */
    bool is_by_share; /* its share of each run is better evidence than its weight */
};

struct gate_result {
    struct scale scale;
    GArray *regressions;   /* struct regression: the whole first, and then by the growth of their selves */
    uint32_t tested_count; /* of functions */
};

/* The selection is of hotspots by function. The caller frees the array. */
struct gate_result gate_check(const struct selection *selection, bool normalize, double percent);

static inline struct cost regression_cost(struct regression *regression, const struct scale *scale)
{
    return cost_at(regression->cost.tallies, scale->series_count, 0);
}

struct grown_line {
    const char *file; /* NULL if none is known */
    uint32_t number;
};

/* The line of the function whose total grew most. The lines of all frames must be known. */
struct grown_line gate_find_line(const struct selection *selection, bool normalize, function_id function);

/* The name of a run that has no sample in the selection, or NULL. */
const char *gate_find_empty_run(const struct selection *selection);
