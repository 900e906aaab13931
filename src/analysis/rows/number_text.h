/* Counts, shares and weights as text. Any thread. */
#pragma once

#include "analysis/cost/cost.h"

enum value_style { VALUE_PERCENT, VALUE_PERIOD, VALUE_COUNT, VALUE_STYLE_COUNT };

/* Returned by value, so that it can be passed straight to printf. */
struct number_text {
    char text[40];
};

/* Between normalized sides, only shares can be subtracted. */
static inline enum value_style scale_change_style(const struct scale *scale, enum value_style style)
{
    return scale->is_normalized ? VALUE_PERCENT : style;
}

struct number_text format_count(uint64_t count);                     /* 12,345 */
struct number_text format_exact(uint64_t weight, unsigned decimals); /* 12345.5 */
struct number_text format_percent(double percent);                   /* 12.3%, and <0.1% for a trace */
struct number_text format_duration(double nanoseconds);              /* 12.3 ms */
struct number_text format_weight(const struct scale *scale, uint64_t weight);
/* A side's weight; of several runs, their mean. */
struct number_text format_side_weight(const struct scale *scale, enum side side, uint64_t sum);
/* Empty for nothing. In a comparison without normalizing, both sides' percentages are of the larger whole. */
struct number_text format_value(const struct scale *scale, enum value_style style, const struct tally *series,
                                enum side side);
/* Signed, with a leading ~ when it is noise. */
struct number_text format_change(const struct scale *scale, enum value_style style,
                                 const struct tally *series);
/* The same as a percentage of the old weight; or "new", "gone" or "=". */
struct number_text format_own_change(const struct scale *scale, const struct tally *series);
