/* For each frame, the code that it is in and the code that its call enters, as tags that a pass over all
 * stacks can compare quickly. Workers read the calls. Analysis thread. */
#pragma once

#include "symbolize/symbolizer.h"

/* A tag is a hash of a module and of the start of a symbol in it, and is never one of these. */
#define OWN_UNKNOWN UINT32_MAX          /* the module's symbols are being read */
#define CALLEE_UNKNOWN (UINT32_MAX - 1) /* they are, or the call is */
#define CALLEE_UNASKED (UINT32_MAX - 3) /* most frames are only ever leaves, whose calls do not matter */
#define CALLEE_NONE (UINT32_MAX - 2)    /* the frame is at no call, or at one that proves nothing */
#define OWN_NONE (UINT32_MAX - 4)       /* the input names the frame */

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
    GArray *wanted;          /* the calls that have been asked for, and not yet sent to a worker */
    bool has_code;           /* some frame may be at a call, which none is in a profile that names its own */
    uint32_t jobs_awaited;
    uint64_t version; /* changes when unknown tags have become known */
};

void frame_calls_init(struct frame_calls *calls, struct symbolizer *symbolizer);
void frame_calls_deinit(struct frame_calls *calls);

/* Takes in the frames that the symbolizer has seen or named since. */
void frame_calls_update(struct frame_calls *calls);
/* Asks for the calls of those frames whose symbols have been read. */
void frame_calls_want(struct frame_calls *calls, const frame_id *frames, uint32_t count);
/* Sends what has been asked for to the workers. */
void frame_calls_dispatch(struct frame_calls *calls);

static inline struct frame_tags *frame_calls_tags(const struct frame_calls *calls, frame_id frame)
{
    return &g_array_index(calls->tags, struct frame_tags, frame.index);
}
