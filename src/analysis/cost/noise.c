/* Whether a change in a comparison is more than chance. */
#include "analysis/cost/cost.h"

#include <math.h>

/* One side's runs. */
struct spread {
    double count;
    double mean;
    double variance; /* 0 for a single run */
};

/* A count of n samples varies by the root of n. Where a format has no sample counts, as in folded stacks,
 * a unit of weight is taken for a sample. A long wait is one sample but was measured, so it counts as the
 * ticks of the clock that it spans. */
static double sampling_variance(const struct scale *scale, struct tally tally)
{
    const double weight = (double)tally.weight;
    if (scale->weighs_samples)
        return weight * (double)power_of_ten(scale->decimals);
    const double mean = tally.samples ? weight / (double)tally.samples : 0;
    const double tick = scale->series[SIDE_NEW].tick;
    return weight * (tick > 0 ? fmin(mean, tick) : mean);
}

static double normal_p_value(double deviations)
{
    return erfc(fabs(deviations) / G_SQRT2);
}

static double sampling_p_value(const struct scale *scale, const struct tally *series)
{
    const double variance = sampling_variance(scale, series[SIDE_NEW]) +
                            sampling_variance(scale, series[SIDE_BASE]) * pow(scale->base_factor, 2);
    return variance > 0 ? normal_p_value(scale_change(scale, series) / sqrt(variance)) : 1;
}

/* With t = sqrt(freedom) / tan(angle), Student's density is proportional to sin(angle)^(freedom - 1). Its
 * two tails are then an integral over a finite range, which the midpoint rule gives to three digits. */
static double student_p_value(double t, double freedom)
{
    enum { STEPS = 200 };
    const double step = atan2(sqrt(freedom), fabs(t)) / STEPS;
    double sum = 0;
    for (int i = 0; i < STEPS; i++)
        sum += pow(sin((i + 0.5) * step), freedom - 1);
    return fmin(2 * sum * step * tgamma((freedom + 1) / 2) / (sqrt(G_PI) * tgamma(freedom / 2)), 1);
}

static double value_of_run(const struct scale *scale, const struct tally *series, uint32_t run)
{
    const double weight = (double)series[run].weight;
    return scale->is_normalized ? percent_of(weight, (double)scale->whole[run].weight) : weight;
}

static struct spread spread_of(const struct scale *scale, const struct tally *series, enum side side)
{
    const uint32_t count = scale->series[side].run_count;
    const uint32_t first = side == SIDE_BASE ? scale_first_run(scale) : scale->series_count - count;
    struct spread spread = {.count = count};
    for (uint32_t run = first; run < first + count; run++)
        spread.mean += value_of_run(scale, series, run) / count;
    for (uint32_t run = first; count > 1 && run < first + count; run++)
        spread.variance += pow(value_of_run(scale, series, run) - spread.mean, 2) / (count - 1);
    return spread;
}

/* Welch's t-test. A side with a single run is taken to vary as much as the other does. */
static double runs_p_value(struct spread base, struct spread now)
{
    const double of_base = (base.count > 1 ? base.variance : now.variance) / base.count;
    const double of_now = (now.count > 1 ? now.variance : base.variance) / now.count;
    const double variance = of_base + of_now;
    if (variance == 0)
        return now.mean == base.mean;
    const double freedom =
        base.count > 1 && now.count > 1
            ? pow(variance, 2) / (pow(of_base, 2) / (base.count - 1) + pow(of_now, 2) / (now.count - 1))
            : base.count + now.count - 2;
    return student_p_value((now.mean - base.mean) / sqrt(variance), freedom);
}

static double spread_p_value(const struct scale *scale, const struct tally *series)
{
    return scale_run_count(scale) > SIDES
               ? runs_p_value(spread_of(scale, series, SIDE_BASE), spread_of(scale, series, SIDE_NEW))
               : 0;
}

double scale_change_p_value(const struct scale *scale, const struct tally *series)
{
    return fmax(sampling_p_value(scale, series), spread_p_value(scale, series));
}

bool scale_is_noise(const struct scale *scale, const struct tally *series)
{
    const double limit = normal_p_value(2);
    return sampling_p_value(scale, series) >= limit || spread_p_value(scale, series) >= limit;
}
