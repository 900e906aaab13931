/* The stretches of time in which the kernel dropped records. It reports a loss only once its buffer has room
 * again, so the records are looked at as they are met, before they are put in order. Loader thread. */
#pragma once

#include "base/containers/key_map.h"
#include "profile/thread_history.h"

/* Zero-initialize it. */
struct losses {
    GArray *stretches;  /* struct time_range, in order and apart; NULL without any */
    GArray *last_times; /* uint64_t: of the latest record from each CPU's buffer */
    bool lack_starts;   /* it is not known when a loss began, as the records do not name their CPU */
};

void losses_deinit(struct losses *losses);

/* `cpu` may be UNKNOWN_NUMBER. */
void losses_preview(struct losses *losses, int32_t cpu, uint64_t time, bool reports_loss);

/* The time up to which no record in `range` can be missing. */
uint64_t losses_search(const struct losses *losses, struct time_range range);

static inline uint64_t losses_sound_until(const struct losses *losses, struct time_range range)
{
    return losses->stretches ? losses_search(losses, range) : range.end;
}
