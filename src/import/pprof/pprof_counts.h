/* A record of pprof is the sum of many samples. This finds out how many, which says how far its values can be
 * trusted. Loader thread. */
#pragma once

#include "import/pprof/pprof_message.h"

enum count_method {
    COUNT_UNKNOWN, /* a record is taken for one sample */
    COUNT_DIVIDED, /* the value in `column`, over `period` */
    COUNT_HEAP, /* objects are in `column` and bytes in the next, both scaled up from a sample every `period`
                   bytes */
};

struct count_source {
    enum count_method method;
    size_t column;
    uint64_t period;
};

/* One for each sample type. Every record must have a value for each. The caller frees them. */
struct count_source *pprof_find_count_sources(struct pprof_message *message);

/* At least 1. */
uint64_t pprof_count_samples(const struct count_source *source, const Pprof__Sample *record);

static inline uint64_t pprof_magnitude(int64_t value)
{
    return value < 0 ? -(uint64_t)value : (uint64_t)value;
}
