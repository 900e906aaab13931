/* For each frame, the code that it is in and the code that its call enters, as tags that a pass over all
 * stacks can compare quickly. Workers read the calls. Analysis thread. */
#pragma once

#include "symbolize/symbolizer.h"

/* A tag is a hash of a module and of the start of a symbol in it, and is never one of these. */
#define OWN_UNKNOWN UINT32_MAX          /* the module's symbols are being read */
#define CALLEE_UNKNOWN (UINT32_MAX - 1) /* they are, or the call is */
#define CALLEE_NONE (UINT32_MAX - 2)    /* the frame is at no call, or at one that proves nothing */

struct frame_tags {
    uint32_t own;
    uint32_t callee;
};

struct frame_calls {
    struct symbolizer *symbolizer;
    GArray *tags;            /* struct frame_tags, by frame */
    GArray *callees;         /* uint64_t, by frame: the address that its callee's tag stands for */
    GArray *unnamed;         /* frame_id: those whose own tag is unknown */
    uint64_t naming_version; /* of the frame symbols, when those were last looked at */
    uint32_t jobs_awaited;
    uint64_t version; /* changes when unknown tags have become known */
};

void frame_calls_init(struct frame_calls *calls, struct symbolizer *symbolizer);
void frame_calls_deinit(struct frame_calls *calls);

/* Takes in the frames that the symbolizer has seen or named since, and sends their calls to the workers. */
void frame_calls_update(struct frame_calls *calls);

static inline struct frame_tags *frame_calls_tags(const struct frame_calls *calls, frame_id frame)
{
    return &g_array_index(calls->tags, struct frame_tags, frame.index);
}
