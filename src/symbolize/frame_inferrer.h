/* Brings back callers that a recording drops. If the call before a return address enters a function other
 * than the next frame's, that function was entered and is missing: a callee without a frame hid it, or it
 * left by a tail call. Workers read the calls, and each stack is looked at once. The results are in the
 * `inferred` of the frame symbols. Analysis thread. */
#pragma once

#include "profile/snapshot.h"
#include "symbolize/symbolizer.h"

struct frame_inferrer;

struct frame_inferrer *frame_inferrer_new(struct symbolizer *symbolizer, struct profile *profile);
/* After the workers have stopped. */
void frame_inferrer_free(struct frame_inferrer *inferrer);

/* Takes in a snapshot's new stacks, and those that waited for a worker. The symbolizer must have seen its
 * frames. Takes NULL too. */
void frame_inferrer_update(struct frame_inferrer *inferrer, const struct snapshot *snapshot);
/* Whether some stacks may still gain frames. */
bool frame_inferrer_is_busy(const struct frame_inferrer *inferrer);
