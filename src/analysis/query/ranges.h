/* The lists of numbers and the spans of time that filters take. Any thread. */
#pragma once

#include "profile/snapshot.h"

/* Both ends are inside. */
struct number_range {
    uint64_t first;
    uint64_t last;
};

enum time_basis {
    TIME_ABSOLUTE,    /* nanoseconds, as recorded */
    TIME_SINCE_START, /* nanoseconds from the first sample of each input */
    TIME_SHARE,       /* billionths of each input's span */
};

enum { WHOLE_SPAN = 1000000000 };

/* Each `ranges` is an array of struct number_range. Adding fails for a range that ends before it starts. */
bool ranges_add(GArray *ranges, uint64_t first, uint64_t last);
bool ranges_parse_numbers(GArray *ranges, const char *list);
bool ranges_parse_times(GArray *ranges, enum time_basis *basis, const char *at);

bool ranges_cover(const GArray *ranges, uint64_t number);
/* How many of the `duration` nanoseconds from `time` on are in the ranges. */
uint64_t ranges_overlap(const GArray *ranges, enum time_basis basis, const struct input *input, uint64_t time,
                        uint64_t duration);
