/* Tells whether the kernel stopped a call chain at its limit. A recording seldom states the limit, which is a
 * setting of the recorded machine, so it is inferred from the longest chain. Loader thread. */
#pragma once

#include "import/perf/recording.h"

void chain_limit_measure(struct recording *recording, struct cursor chain);

/* Takes a sample as soon as it is met, before the samples that are older have been applied. */
static inline void chain_limit_preview(struct recording *recording, const struct attribute *attribute,
                                       const struct cursor *body)
{
    const size_t start = attribute->offsets.end + sizeof(uint64_t);
    if ((attribute->sample_fields & (SAMPLE_CALLCHAIN | SAMPLE_READ)) != SAMPLE_CALLCHAIN ||
        cursor_left(body) < start)
        return;
    const uint64_t entries = load_u64(body->at + attribute->offsets.end, body->swap);
    if (G_UNLIKELY(entries > recording->longest_chain_met) &&
        entries <= (cursor_left(body) - start) / sizeof(uint64_t))
        chain_limit_measure(recording, cursor_over(body->at + start, entries * sizeof(uint64_t), body->swap));
}

/* For a chain of `length` addresses that is at least as long as any so far, and the frames made of it. */
bool chain_limit_was_reached(struct recording *recording, uint32_t length, const frame_id *frames,
                             uint32_t depth);

/* Whether the last frames are not known to be those with which a thread starts. */
bool stack_may_go_on(const struct recording *recording, const frame_id *frames, uint32_t depth);
