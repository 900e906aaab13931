/* Applies mmap records to the address spaces of the kernel and of processes. */
#pragma once

#include "import/perf/recording.h"

/* False if the record is damaged. */
bool mappings_apply(struct recording *recording, const struct record *record);

/* Where a mapping ends, even if its length is absurd. */
static inline uint64_t mapping_end(uint64_t start, uint64_t length)
{
    return length > UINT64_MAX - start ? UINT64_MAX : start + length;
}
