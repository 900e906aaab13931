/* What a row or a line costs. A cost is a vector with one element for each series of samples. There is one
 * series in the plain case; a comparison adds the base, and each further event and each of several runs adds
 * one more. Any thread. */
#pragma once

#include "profile/snapshot.h"

enum { MOST_EVENT_SERIES = 16, MOST_RUNS = 40, MOST_SERIES = MOST_EVENT_SERIES + MOST_RUNS };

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
    double tick;         /* if its weights are measured spans of time: the interval of the sampling clock */
    uint32_t run_count;  /* if not 0, it is the sum of that many runs, and is shown as their mean */
};

/* What the costs of one answer are measured against. Series SIDE_NEW is the chosen event. If the scale
 * compares, series SIDE_BASE is that event in the base profile. Further events follow, and then, where
 * runs are compared, the chosen event in each input, those of the base first. */
struct scale {
    uint32_t series_count;
    struct series series[MOST_EVENT_SERIES]; /* all but the runs */
    struct tally whole[MOST_SERIES];         /* after the filters */
    bool compares;
    bool is_normalized;
    /* What makes the base as many runs as the new side or, if it is normalized, as heavy. */
    double base_factor;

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

/* Of both sides; 0 unless runs are compared. */
static inline uint32_t scale_run_count(const struct scale *scale)
{
    return scale->compares ? scale->series[SIDE_NEW].run_count + scale->series[SIDE_BASE].run_count : 0;
}

/* The further events end at this index. */
static inline uint32_t scale_first_run(const struct scale *scale)
{
    return scale->series_count - scale_run_count(scale);
}

/* A weight or a count of that series, for one run. */
static inline double scale_mean(const struct scale *scale, uint32_t index, uint64_t sum)
{
    return (double)sum / MAX(scale->series[index].run_count, 1);
}

/* Makes a comparison one of shares. */
void scale_normalize(struct scale *scale);
/* The same scale as one of weights, in which the whole can change. */
struct scale scale_unnormalized(const struct scale *scale);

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
/* That as a percentage of the base's weight. False if that is zero. */
bool scale_change_percent(const struct scale *scale, const struct tally *series, double *percent);
/* The two-sided p-value of the change: how often chance alone would cause one as large. It is the larger of
 * that for sampling and, with several runs, that for their spread. These two are in noise.c. */
double scale_change_p_value(const struct scale *scale, const struct tally *series);
/* Whether that is no less than for two standard deviations of a normal distribution. */
bool scale_is_noise(const struct scale *scale, const struct tally *series);
