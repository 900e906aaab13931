/* Pairs of events whose quotient says something, such as instructions per cycle. Any thread. */
#pragma once

#include "analysis/cost/cost.h"

enum { MOST_RATIOS = 6 };

struct ratio {
    const char *name;   /* in JSON */
    const char *title;  /* of its column */
    bool is_percent;    /* it is shown as one; its value is still the plain quotient */
    uint32_t numerator; /* these two are series */
    uint32_t denominator;
};

struct ratios {
    uint32_t count;
    struct ratio items[MOST_RATIOS];
};

/* Those for which the scale has both events. */
struct ratios ratios_of(const struct scale *scale);

/* False if the denominator is zero. */
bool ratio_value(const struct scale *scale, const struct ratio *ratio, const struct tally *series,
                 double *value);
/* Whether it rests on so few samples that chance alone could move it by about a quarter. */
bool ratio_is_uncertain(const struct ratio *ratio, const struct tally *series);
