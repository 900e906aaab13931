/* What a row or a line costs. A cost is a vector with one element for each series of samples. There is one
 * series in the plain case; a comparison adds the base, and each further event adds one more. Any thread. */
#pragma once

#include "profile/snapshot.h"

enum { MOST_SERIES = 16 };

/* Both point at a tally for each series of the scale. They are in memory that the cost does not own. */
struct cost {
    struct tally *self;
    struct tally *total;
};

/* How the weights of one series are to be read. */
struct series {
    event_id event;
    const char *event_name;
    enum weight_unit unit;
    uint16_t decimals;
    bool weighs_samples; /* the weights are counts of samples that another tool added up */
};

/* What the costs of one answer are measured against. Series SIDE_NEW is the chosen event. If the scale
 * compares, series SIDE_BASE is that event in the base profile. Further events follow. */
struct scale {
    uint32_t series_count;
    struct series series[MOST_SERIES];
    struct tally whole[MOST_SERIES]; /* after the filters */
    bool compares;
    double base_factor; /* 1, or what makes the base as heavy as the new side */

    /* Those of the chosen event. */
    enum weight_unit unit;
    uint16_t decimals;
    bool weighs_samples;
};

/* Room for one cost of any scale. Zero-initialize it. */
struct cost_storage {
    struct tally tallies[2 * MOST_SERIES];
};

/* Many costs are kept in one array of tallies. This is how many of them each takes. */
static inline size_t cost_length(uint32_t series_count)
{
    return 2 * (size_t)series_count;
}

static inline struct cost cost_at(struct tally *tallies, uint32_t series_count, size_t index)
{
    struct tally *self = tallies + index * cost_length(series_count);
    return (struct cost){self, self + series_count};
}

/* An array of `count` costs of zero, for cost_at. */
struct tally *costs_new(struct arena *arena, uint32_t series_count, size_t count);
struct cost cost_copy(struct arena *arena, struct cost cost, uint32_t series_count);
/* Zero in every series. It is shared, so it must not be added to. */
struct cost cost_none(void);
void cost_add(struct cost sum, struct cost part, uint32_t series_count);
void tallies_add(struct tally *sum, const struct tally *part, uint32_t series_count);

/* How many series the chosen event has. The further events start at that index. */
static inline uint32_t scale_sides(const struct scale *scale)
{
    return scale->compares ? SIDES : 1;
}

/* Whether any series has a sample. */
bool scale_has_samples(const struct scale *scale, const struct tally *series);
/* A scale of just that series, for use with `&vector[index]`. */
struct scale scale_of_series(const struct scale *scale, uint32_t index);

/* What order, percent and threshold go by: the chosen event's weight, on the side where it is larger. */
static inline double scale_weigh(const struct scale *scale, const struct tally *series)
{
    const double weight = (double)series[SIDE_NEW].weight;
    return scale->compares ? MAX(weight, (double)series[SIDE_BASE].weight * scale->base_factor) : weight;
}

static inline double percent_of(double part, double whole)
{
    return whole > 0 ? 100 * part / whole : 0;
}

double scale_percent(const struct scale *scale, const struct tally *series);
/* The largest share of `basis` that the chosen event or any further one has, in percent. */
double scale_largest_percent(const struct scale *scale, const struct tally *series,
                             const struct tally *basis);

/* The new weight less that of the base. */
double scale_change(const struct scale *scale, const struct tally *series);
/* Whether the change is within two standard deviations of what sampling alone would cause. */
bool scale_is_noise(const struct scale *scale, const struct tally *series);
