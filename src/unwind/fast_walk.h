/* Walks the usual end of a stack, where each frame's rule is compact and goes by the stack pointer or the
 * frame pointer. It follows only those two registers, and finds all that it needs of a return address in one
 * small cache. Zero-initialize the cache. For the unwinder's thread. */
#pragma once

#include "profile/ids.h"
#include "unwind/rule.h"

enum { FAST_STEP_BITS = 13 };

enum fast_step_kind { FAST_NONE, FAST_BY_SP, FAST_BY_FP, FAST_OUTERMOST };

struct fast_step {
    uint64_t pc;
    uint32_t stamp; /* of the address space; 0 in an empty slot */
    frame_id frame;
    int32_t cfa_offset;
    uint16_t return_depth; /* in bytes below the CFA */
    uint16_t fp_depth;     /* the same; 0 if the frame leaves it alone */
    enum fast_step_kind kind;
};

struct fast_steps {
    struct fast_step slots[1 << FAST_STEP_BITS];
};

struct fast_walk {
    struct fast_steps *steps;
    const struct target *target;
    uint32_t stamp;
    void *data;
    /* The frame and the rule of a return address; NULL where no code can be. */
    const struct rule *(*find_rule)(void *data, uint64_t pc, frame_id *frame);
};

/* Adds frames from `state`, whose pc is a return address, up to the outermost frame or the end of the dump.
 * Returns how many, and leaves only the stack pointer of `state` of use. If it meets anything else it returns
 * 0 and changes nothing. */
uint32_t fast_walk_finish(const struct fast_walk *walk, struct unwind_state *state, frame_id *frames,
                          uint32_t capacity);
