/* Builds a sample's stack from whatever it has: a call chain, a stack dump or an LBR call stack. Any thread
 * can draft a stack. The loader thread then settles it, when the sample's turn has come. */
#pragma once

#include "import/perf/machine/drafts.h"
#include "import/perf/sample_layout.h"

/* One thread's caches. */
struct stack_tools *stack_tools_new(const struct stack_tools *sibling);
void stack_tools_free(struct stack_tools *tools);

/* All that is known of a stack besides its frames. */
struct stack_shape {
    uint32_t depth;
    uint32_t user_depth;
    uint16_t chain_length;      /* of a call chain that may have been cut at the kernel's limit, or 0 */
    uint16_t call_count;        /* of an LBR call stack, or 0 */
    uint8_t truncation;         /* enum truncation */
    bool walked_frame_pointers; /* the kernel did, for the user half */
    bool ends_in_garbage;       /* set only if the chain is long enough to have been cut */
    bool is_deferred;           /* the user half comes in a later record, which has this cookie */
    uint64_t cookie;
};

/* The outermost callers of a user call chain, and their drafts. */
struct outer_callers {
    const uint8_t *chain_end;
    const frame_id *drafts_end;
    uint32_t count;
};

struct stack {
    struct address_lookup lookup; /* its spaces must have stamps */
    struct stack_tools *tools;
    frame_id *frames;       /* leaf first, with room for MAX_STACK_FRAMES */
    uint32_t longest_chain; /* no chain that is shorter has been cut, unless its event states the limit */
    struct stack_shape *shape;
    /* Those of an earlier sample in the same address space, which drafting replaces with its own; or NULL. */
    struct outer_callers *earlier;
};

/* Fills in the shape, and the frames with drafts. */
void stack_draft(struct stack *stack, const struct attribute *attribute, const struct raw_sample *sample,
                 enum cpu_mode mode);
/* Fills in the frames from the drafts, and marks the stack if it is cut. */
void stack_settle(struct stack *stack, const struct attribute *attribute, const frame_id *drafts);

/* Adds the user half that a deferred record brings to a settled stack. */
void stack_add_user_chain(struct stack *stack, const struct attribute *attribute, struct cursor chain);

static inline void stack_truncate(struct stack *stack, enum truncation cause)
{
    stack->frames[stack->shape->depth++] = TRUNCATED_FRAME;
    stack->shape->truncation = cause;
}
