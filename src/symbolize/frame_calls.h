/* For each frame, the code that it is in and the code that its call enters, as small numbers that a pass over
 * all stacks can compare quickly. Workers read a frame's call when it is first asked for. Analysis thread. */
#pragma once

#include "symbolize/symbolizer.h"

/* A code number stands for the code of one symbol. These values are none. */
#define CODE_UNNUMBERED UINT32_MAX
#define CALLEE_UNASKED (UINT32_MAX - 1)
#define CALLEE_ASKED (UINT32_MAX - 2)
#define CALLEE_NONE (UINT32_MAX - 3) /* the frame is at no call, or at one that proves nothing */

BEGIN_INTERNED_KEY
struct numbered_code {
    uint64_t start;
    uint64_t module;
};
END_INTERNED_KEY

struct frame_call {
    uint32_t own;
    uint32_t callee;
};

struct frame_calls {
    struct symbolizer *symbolizer;
    struct tuple_table codes; /* struct numbered_code */
    GArray *by_frame;         /* struct frame_call */
    GArray *wanted;           /* calls to be read */
    uint32_t jobs_awaited;
    uint64_t version; /* changes when calls have been read */
};

void frame_calls_init(struct frame_calls *calls, struct symbolizer *symbolizer);
void frame_calls_deinit(struct frame_calls *calls);

/* Extends `by_frame` to all the frames that the symbolizer has seen. */
void frame_calls_follow_symbols(struct frame_calls *calls);

/* These fill in one of a frame's numbers, and return whether it is known. If not, a worker is reading the
 * module's symbols or, after frame_calls_dispatch, the call. */
bool frame_calls_find_own(struct frame_calls *calls, frame_id frame);
bool frame_calls_find_callee(struct frame_calls *calls, frame_id frame);
void frame_calls_dispatch(struct frame_calls *calls);

static inline struct frame_call *frame_calls_at(const struct frame_calls *calls, frame_id frame)
{
    return &g_array_index(calls->by_frame, struct frame_call, frame.index);
}

static inline const struct numbered_code *frame_calls_code(const struct frame_calls *calls, uint32_t number)
{
    return tuple_table_at(&calls->codes, number);
}
