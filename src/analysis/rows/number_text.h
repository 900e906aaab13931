/* Costs, and how they are weighed, compared and written. Any thread. */
#pragma once

#include "profile/snapshot.h"

struct cost {
    struct tally self[SIDES];
    struct tally total[SIDES];
};

/* What the costs of one answer are measured against. */
struct scale {
    struct tally whole[SIDES]; /* after the filters */
    bool compares;
    double base_factor; /* 1, or what makes the base as heavy as the new side */
    enum weight_unit unit;
    uint16_t decimals;
    bool weighs_samples; /* the weights are counts of samples that another tool added up */
};

enum value_style { VALUE_PERCENT, VALUE_PERIOD, VALUE_COUNT, VALUE_STYLE_COUNT };

/* Returned by value, so that it can be passed straight to printf. */
struct number_text {
    char text[40];
};

void cost_add(struct cost *sum, const struct cost *part);

/* What order, percent and threshold go by: the larger of the two weights. */
static inline double scale_weigh(const struct scale *scale, const struct tally sides[SIDES])
{
    return MAX((double)sides[SIDE_NEW].weight, (double)sides[SIDE_BASE].weight * scale->base_factor);
}

static inline double percent_of(double part, double whole)
{
    return whole > 0 ? 100 * part / whole : 0;
}

/* Between normalized sides, only shares can be subtracted. */
static inline enum value_style scale_change_style(const struct scale *scale, enum value_style style)
{
    return scale->base_factor == 1 ? style : VALUE_PERCENT;
}

double scale_percent(const struct scale *scale, const struct tally sides[SIDES]);
double scale_change(const struct scale *scale, const struct tally sides[SIDES]);
/* Whether the change is within two standard deviations of what sampling alone would cause. */
bool scale_is_noise(const struct scale *scale, const struct tally sides[SIDES]);

struct number_text format_count(uint64_t count);                     /* 12,345 */
struct number_text format_exact(uint64_t weight, unsigned decimals); /* 12345.5 */
struct number_text format_percent(double percent);                   /* 12.3%, and <0.1% for a trace */
struct number_text format_duration(double nanoseconds);              /* 12.3 ms */
struct number_text format_weight(const struct scale *scale, uint64_t weight);
/* Empty for nothing. In a comparison without normalizing, both sides' percentages are of the larger whole. */
struct number_text format_value(const struct scale *scale, enum value_style style,
                                const struct tally sides[SIDES], enum side side);
/* Signed, with a leading ~ when it is noise. */
struct number_text format_change(const struct scale *scale, enum value_style style,
                                 const struct tally sides[SIDES]);
