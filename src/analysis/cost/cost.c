#include "analysis/cost/cost.h"

#include <math.h>

struct tally *costs_new(struct arena *arena, uint32_t series_count, size_t count)
{
    return ARENA_NEW(arena, struct tally, count * cost_length(series_count));
}

struct cost cost_copy(struct arena *arena, struct cost cost, uint32_t series_count)
{
    const struct cost copy = cost_at(costs_new(arena, series_count, 1), series_count, 0);
    cost_add(copy, cost, series_count);
    return copy;
}

struct cost cost_none(void)
{
    static struct cost_storage zeros;
    return cost_at(zeros.tallies, MOST_SERIES, 0);
}

void tallies_add(struct tally *sum, const struct tally *part, uint32_t series_count)
{
    for (uint32_t i = 0; i < series_count; i++)
        tally_add(&sum[i], part[i]);
}

void cost_add(struct cost sum, struct cost part, uint32_t series_count)
{
    tallies_add(sum.self, part.self, series_count);
    tallies_add(sum.total, part.total, series_count);
}

bool scale_has_samples(const struct scale *scale, const struct tally *series)
{
    for (uint32_t i = 0; i < scale->series_count; i++)
        if (series[i].samples)
            return true;
    return false;
}

struct scale scale_of_series(const struct scale *scale, uint32_t index)
{
    const struct series *series = &scale->series[index];
    return (struct scale){1,
                          {*series},
                          {scale->whole[index]},
                          .base_factor = 1,
                          .unit = series->unit,
                          .decimals = series->decimals,
                          .weighs_samples = series->weighs_samples};
}

double scale_percent(const struct scale *scale, const struct tally *series)
{
    return percent_of(scale_weigh(scale, series), scale_weigh(scale, scale->whole));
}

double scale_largest_percent(const struct scale *scale, const struct tally *series, const struct tally *basis)
{
    double largest = percent_of(scale_weigh(scale, series), scale_weigh(scale, basis));
    for (uint32_t i = scale_sides(scale); i < scale_first_run(scale); i++)
        largest = fmax(largest, percent_of((double)series[i].weight, (double)basis[i].weight));
    return largest;
}

static struct tally base_of(const struct scale *scale, const struct tally *series)
{
    return scale->compares ? series[SIDE_BASE] : (struct tally){0};
}

double scale_change(const struct scale *scale, const struct tally *series)
{
    return (double)series[SIDE_NEW].weight - (double)base_of(scale, series).weight * scale->base_factor;
}

bool scale_change_percent(const struct scale *scale, const struct tally *series, double *percent)
{
    const double base = (double)base_of(scale, series).weight * scale->base_factor;
    *percent = percent_of(scale_change(scale, series), base);
    return base > 0;
}

void scale_normalize(struct scale *scale)
{
    if (!scale->compares || !scale->whole[SIDE_BASE].weight || !scale->whole[SIDE_NEW].weight)
        return;
    scale->is_normalized = true;
    scale->base_factor = (double)scale->whole[SIDE_NEW].weight / (double)scale->whole[SIDE_BASE].weight;
}

struct scale scale_unnormalized(const struct scale *scale)
{
    struct scale plain = *scale;
    plain.is_normalized = false;
    plain.base_factor =
        scale_run_count(scale) ? scale_mean(scale, SIDE_BASE, scale->series[SIDE_NEW].run_count) : 1;
    return plain;
}
