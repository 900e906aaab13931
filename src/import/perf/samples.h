/* Turns sample records into the profile's samples. */
#pragma once

#include "import/perf/recording.h"

/* With group reads, a sample weighs what its counter gained since the last one. */
struct counter {
    uint64_t id;
    int64_t tid; /* an inherited counter runs separately in each thread */
    uint64_t last_value;
};

/* The leaf is a stack's rarest frame, and seldom in the processor's cache. This takes any record that is soon
 * to be applied, and only guesses. */
void samples_prefetch_leaf(struct recording *recording, const uint8_t *bytes);

bool samples_add(struct recording *recording, const struct record *record, GError **error);

/* Completes the samples that wait for this user call chain. */
bool samples_complete_deferred(struct recording *recording, struct cursor body, GError **error);
/* Adds those whose user chain never came, as cut stacks. */
bool samples_release_deferred(struct recording *recording, GError **error);
