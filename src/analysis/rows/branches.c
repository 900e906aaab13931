#include "analysis/rows/branches.h"

const char *branch_type_name(unsigned type)
{
    static const char *const names[BRANCH_TYPES] = {NULL,
                                                    "conditional",
                                                    "jump",
                                                    "indirect jump",
                                                    "call",
                                                    "indirect call",
                                                    "return",
                                                    "syscall",
                                                    "sysret",
                                                    "conditional call",
                                                    "conditional return",
                                                    "exception return",
                                                    "interrupt",
                                                    "system error",
                                                    "not in transaction",
                                                    "other"};
    return names[type];
}

static void add_mark(struct branch_summary *sum, const struct branch_mark *mark, uint64_t samples)
{
    sum->taken += samples;
    sum->predicted += mark->flags & BRANCH_PREDICTED ? samples : 0;
    sum->mispredicted += mark->flags & BRANCH_MISPREDICTED ? samples : 0;
    sum->aborted += mark->flags & BRANCH_ABORTED ? samples : 0;
    sum->cycles += mark->cycles * samples;
    sum->loops += mark->iterations ? samples : 0;
    sum->iterations += mark->iterations * samples;
    sum->iteration_cycles += mark->iteration_cycles * samples;
    sum->types[mark->type % BRANCH_TYPES] += samples;
}

static const char *describe(const struct branch_summary *sum, struct arena *arena)
{
    const double taken = (double)sum->taken;
    g_autoptr(GString) text = g_string_new(NULL);
    if (sum->predicted || sum->mispredicted)
        g_string_append_printf(
            text, "predicted %.1f%%",
            percent_of((double)sum->predicted, (double)(sum->predicted + sum->mispredicted)));
    else
        g_string_append(text, "taken");
    if (sum->aborted)
        g_string_append_printf(text, ", aborted %.1f%%", percent_of((double)sum->aborted, taken));
    if (sum->cycles)
        g_string_append_printf(text, ", %.1f cycles", (double)sum->cycles / taken);
    if (sum->loops)
        g_string_append_printf(text, ", %.1f iterations", (double)sum->iterations / (double)sum->loops);
    if (sum->iteration_cycles)
        g_string_append_printf(text, " of %.1f cycles",
                               (double)sum->iteration_cycles / (double)sum->iterations);
    for (unsigned type = 1; type < BRANCH_TYPES; type++) {
        if (sum->types[type])
            g_string_append_printf(text, ", %s", branch_type_name(type));
        if (sum->types[type] && sum->types[type] != sum->taken)
            g_string_append_printf(text, " %.0f%%", percent_of((double)sum->types[type], taken));
    }
    return arena_string(arena, text->str);
}

const struct branch_summary *branches_summarize(const struct tree *tree, const struct node *node,
                                                struct arena *arena)
{
    struct branch_summary sum = {0};
    for (uint32_t i = 0; i < node->cursor_count; i++) {
        const struct weighted_stack *stack = &tree->selection->stacks[node->cursors[i].stack];
        const struct stack_position position = node->cursors[i].position;
        const uint32_t mark = stack->frames[stack->depth + position.frame].index;
        if (mark &&
            position.level == stack_view_innermost_level(&tree->stack_view, stack->frames[position.frame]))
            add_mark(&sum, profile_branch_mark(tree->symbols->profile, mark), stack->samples);
    }
    if (!sum.taken)
        return NULL;
    sum.text = describe(&sum, arena);
    return arena_copy(arena, &sum, sizeof sum);
}
