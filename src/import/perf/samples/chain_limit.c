#include "import/perf/samples/chain_limit.h"

#include "unwind/roots.h"

enum { LOWEST_LIMIT = 8, LOWEST_ROUND_LIMIT = 31 };

void chain_limit_measure(struct recording *recording, struct cursor chain)
{
    uint32_t length = 0;
    while (cursor_left(&chain))
        length += cursor_u64(&chain) < (uint64_t)MARKER_LOWEST;
    recording->longest_chain_met = MAX(recording->longest_chain_met, length);
}

/* The numbers that people give a limit, such as 127, 500 and 1024. */
static bool is_round(uint32_t length)
{
    return length >= LOWEST_ROUND_LIMIT &&
           (!(length & (length - 1)) || !(length & (length + 1)) || length % 50 == 0);
}

static bool last_frame_recurs(const frame_id *frames, uint32_t depth)
{
    for (uint32_t i = depth - 1; i-- > 1;)
        if (frames[i].index == frames[depth - 1].index)
            return true;
    return false;
}

static bool is_near_root(const struct recording *recording, frame_id id)
{
    const struct frame *frame = profile_frame(&recording->builder->profile, id);
    struct binary *binary =
        frame->input_levels ? NULL : binary_set_get(recording->importer->binaries, frame->module);
    return binary && code_is_near_root(binary, binary_address_of_place(binary, frame->place));
}

/* A stripped C library has no name for the caller of main, so the frame before the last is asked too. */
bool stack_may_go_on(const struct recording *recording, const frame_id *frames, uint32_t depth)
{
    return depth < 2 ||
           !(is_near_root(recording, frames[depth - 1]) || is_near_root(recording, frames[depth - 2]));
}

bool chain_limit_was_reached(struct recording *recording, uint32_t length, const frame_id *frames,
                             uint32_t depth)
{
    recording->longest_chain = length;
    if (length < LOWEST_LIMIT || depth == 0)
        return false;
    return last_frame_recurs(frames, depth) ||
           (is_round(length) && stack_may_go_on(recording, frames, depth));
}
