/* Where the user is in the timeline. Times are nanoseconds since the start of each input. A plain value for
 * any thread, and all zeros at first. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct thread_key {
    uint32_t input;
    int32_t tid;
};

struct time_window {
    uint64_t start;
    uint64_t length; /* 0 for the whole recording, however long it becomes */
};

struct timeline_position {
    struct time_window window;
    uint64_t marker;
    bool has_thread; /* if not, the cursor is on all threads together */
    struct thread_key thread;
    bool has_depth; /* if not, the selected box is on the level where the flame chart first branches */
    uint32_t depth;
};

static inline bool thread_key_equal(struct thread_key left, struct thread_key right)
{
    return left.input == right.input && left.tid == right.tid;
}

static inline bool timeline_position_equal(const struct timeline_position *left,
                                           const struct timeline_position *right)
{
    return left->window.start == right->window.start && left->window.length == right->window.length &&
           left->marker == right->marker && left->has_thread == right->has_thread &&
           thread_key_equal(left->thread, right->thread) && left->has_depth == right->has_depth &&
           left->depth == right->depth;
}
