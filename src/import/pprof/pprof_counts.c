#include "import/pprof/pprof_counts.h"

#include <math.h>
#include <string.h>

static const char *name_of(struct pprof_message *message, size_t column)
{
    return pprof_text(message, message->profile->measures[column]->name_text);
}

static bool counts_samples(struct pprof_message *message, size_t column)
{
    const char *name = name_of(message, column);
    const char *unit = pprof_text(message, message->profile->measures[column]->unit_text);
    return (!name[0] || g_str_equal(name, "samples") || g_str_equal(name, "sample")) &&
           (!unit[0] || g_str_equal(unit, "count"));
}

static bool is_in_periods(const Pprof__Profile *profile, size_t column)
{
    for (size_t i = 0; i < profile->n_samples; i++)
        if (profile->samples[i]->values[column] % profile->period)
            return false;
    return true;
}

/* A type that counts samples is best. Else the type that has the profile's period tells. */
static struct count_source find_common_source(struct pprof_message *message)
{
    const Pprof__Profile *profile = message->profile;
    for (size_t i = 0; i < profile->n_measures; i++)
        if (counts_samples(message, i))
            return (struct count_source){COUNT_DIVIDED, i, 1};
    for (size_t i = 0; profile->period > 0 && profile->period_measure && i < profile->n_measures; i++)
        if (name_of(message, i) == pprof_text(message, profile->period_measure->name_text) &&
            pprof_text(message, profile->measures[i]->unit_text) ==
                pprof_text(message, profile->period_measure->unit_text))
            return (struct count_source){is_in_periods(profile, i) ? COUNT_DIVIDED : COUNT_UNKNOWN, i,
                                         (uint64_t)profile->period};
    return (struct count_source){.method = COUNT_UNKNOWN};
}

/* Whether the type and the next are named alike but for these endings. */
static bool is_pair(struct pprof_message *message, size_t column, const char *first_ending,
                    const char *second_ending)
{
    const char *first = name_of(message, column);
    if (!g_str_has_suffix(first, first_ending))
        return false;
    const size_t stem = strlen(first) - strlen(first_ending);
    const char *second = name_of(message, column + 1);
    return strncmp(first, second, stem) == 0 && g_str_equal(second + stem, second_ending);
}

struct count_source *pprof_find_count_sources(struct pprof_message *message)
{
    const Pprof__Profile *profile = message->profile;
    const struct count_source common = find_common_source(message);
    const bool samples_bytes = profile->period > 0 && profile->period_measure &&
                               g_str_equal(pprof_text(message, profile->period_measure->unit_text), "bytes");
    struct count_source *sources = g_new(struct count_source, profile->n_measures);
    for (size_t i = 0; i < profile->n_measures; i++)
        sources[i] = common;
    for (size_t i = 0; i + 1 < profile->n_measures; i++) {
        /* perf_to_profile writes the first kind of pair for each event. */
        if (is_pair(message, i, "_sample", "_event"))
            sources[i] = sources[i + 1] = (struct count_source){COUNT_DIVIDED, i, 1};
        else if (samples_bytes && is_pair(message, i, "objects", "space"))
            sources[i] = sources[i + 1] = (struct count_source){COUNT_HEAP, i, (uint64_t)profile->period};
    }
    return sources;
}

/* An object is sampled with the chance 1 - e^(-size / period), and the profiler divided by that. */
static uint64_t count_heap_samples(uint64_t objects, uint64_t bytes, uint64_t period)
{
    if (!objects || period == 1)
        return objects;
    return (uint64_t)round(-(double)objects * expm1(-(double)bytes / (double)objects / (double)period));
}

uint64_t pprof_count_samples(const struct count_source *source, const Pprof__Sample *record)
{
    if (source->method == COUNT_UNKNOWN)
        return 1;
    const uint64_t value = pprof_magnitude(record->values[source->column]);
    const uint64_t count =
        source->method == COUNT_DIVIDED
            ? value / source->period
            : count_heap_samples(value, pprof_magnitude(record->values[source->column + 1]), source->period);
    return MAX(count, 1);
}
