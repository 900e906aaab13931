#include "import/perf/samples/history.h"

enum { LONGEST_LOOP = 64 };

void history_count_branches(struct cursor branches, struct branch_totals *totals)
{
    struct raw_branch branch;
    while (raw_sample_next_branch(&branches, &branch)) {
        totals->taken++;
        totals->mispredicted += (branch.mark.flags & BRANCH_MISPREDICTED) != 0;
        totals->aborted += (branch.mark.flags & BRANCH_ABORTED) != 0;
        totals->cycles += branch.mark.cycles;
    }
}

static bool is_same_path(const struct raw_branch *left, const struct raw_branch *right, uint32_t length)
{
    for (uint32_t i = 0; i < length; i++)
        if (left[i].from != right[i].from || left[i].to != right[i].to)
            return false;
    return true;
}

/* The length of the shortest path at the start of `branches` that is at once repeated, or 0. */
static uint32_t loop_length(const struct raw_branch *branches, uint32_t count)
{
    for (uint32_t length = 1; length <= MIN(count / 2, LONGEST_LOOP); length++)
        if (is_same_path(branches, branches + length, length))
            return length;
    return 0;
}

/* Keeps the newest turn of each loop; its first branch gets the count and the cycles of all turns. */
static uint32_t collapse_loops(struct raw_branch *branches, uint32_t count)
{
    uint32_t kept = 0;
    for (uint32_t at = 0; at < count;) {
        const uint32_t length = loop_length(branches + at, count - at);
        uint32_t end = at + MAX(length, 1);
        while (length && count - end >= length && is_same_path(branches + at, branches + end, length))
            end += length;
        for (uint32_t i = at; length && i < end; i++)
            branches[at].mark.iteration_cycles += branches[i].mark.cycles;
        branches[at].mark.iterations = length ? (end - at) / length : 0;
        memmove(branches + kept, branches + at, MAX(length, 1) * sizeof *branches);
        kept += MAX(length, 1);
        at = end;
    }
    return kept;
}

/* Branch records do not say whose code they are in. */
static frame_id branch_frame(struct stack *stack, uint64_t address)
{
    const bool in_kernel = (int64_t)address < 0 && !address_space_find(stack->lookup.user_space, address);
    frame_id frame = drafts_find(&stack->lookup, in_kernel ? MODE_KERNEL : MODE_USER, address);
    drafts_settle(stack->lookup.recording, stack->lookup.user_space, &frame, 1, &frame);
    return frame;
}

frame_id *history_build(struct stack *stack, struct cursor branches, uint32_t *depth)
{
    g_autofree struct raw_branch *taken =
        g_new(struct raw_branch, cursor_left(&branches) / BRANCH_ENTRY_SIZE + 1);
    uint32_t count = 0;
    while (raw_sample_next_branch(&branches, &taken[count]))
        count++;
    count = collapse_loops(taken, count);

    *depth = stack->shape->depth + 2 * count;
    frame_id *frames = g_new0(frame_id, 2 * (size_t)*depth + 1);
    const uint32_t leaves = MIN(stack->shape->depth, 1);
    uint32_t at = leaves;
    frames[0] = stack->frames[0];
    for (uint32_t i = 0; i < count; i++) {
        frames[at++] = branch_frame(stack, taken[i].to);
        frames[*depth + at].index =
            tuple_table_intern(&stack->lookup.recording->builder->profile.branch_marks, &taken[i].mark, NULL);
        frames[at++] = branch_frame(stack, taken[i].from);
    }
    memcpy(frames + at, stack->frames + leaves, (stack->shape->depth - leaves) * sizeof *frames);
    return frames;
}
