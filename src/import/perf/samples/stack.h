/* Builds a sample's stack from whatever it has: a call chain, a stack dump or an LBR call stack. Loader
 * thread. */
#pragma once

#include "import/perf/recording.h"
#include "import/perf/sample_layout.h"

struct stack {
    struct recording *recording;
    struct address_space *user_space;
    frame_id *frames; /* the recording's, leaf first */
    uint32_t depth;
    uint32_t user_depth;
    bool walked_frame_pointers; /* the kernel did, for the user half */
    bool is_deferred;           /* the user half comes in a later record, which has this cookie */
    uint64_t cookie;
    enum truncation truncation;
};

void stack_build(struct stack *stack, const struct attribute *attribute, const struct raw_sample *sample,
                 enum cpu_mode mode);

/* Adds the user half that a deferred record brings. */
void stack_add_user_chain(struct stack *stack, const struct attribute *attribute, struct cursor chain);

static inline void stack_truncate(struct stack *stack, enum truncation cause)
{
    stack->frames[stack->depth++] = TRUNCATED_FRAME;
    stack->truncation = cause;
}
