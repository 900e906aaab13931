#include "analysis/tree/around.h"

#include "analysis/selection/stack_search.h"
#include "analysis/tree/split.h"
#include "base/containers/bulk.h"

/* Under recursion, callers start from the function's innermost frame, and callees from its outermost. */
static bool find_function(const struct tree *tree, const struct weighted_stack *stack,
                          enum direction direction, struct stack_position *position)
{
    bool is_found = stack_view_first(&tree->stack_view, stack, direction, position);
    while (is_found &&
           stack_view_function(&tree->stack_view, stack, *position).index != tree->shape.around.index)
        is_found = stack_view_next(&tree->stack_view, stack, direction, position);
    return is_found;
}

static void add_side(struct tree *tree, const bool *may_hold, enum direction direction,
                     struct children *sides, uint32_t *cursor_count)
{
    const uint32_t side =
        children_add(sides, &(struct node){.rule = {NODE_FRAME, direction, 0}, .identity = direction});
    struct node *node = &sides->nodes[side];
    uint64_t inferred_samples = 0;
    for (uint32_t i = 0; i < tree->selection->stack_count && !is_cancelled_at(tree->cancel, i); i++) {
        const struct weighted_stack *stack = &tree->selection->stacks[i];
        struct stack_position position;
        if (!may_hold[i] || !find_function(tree, stack, direction, &position))
            continue;
        node->site = stack_view_site(&tree->stack_view, stack, position);
        node->cursor_count++;
        if (frame_symbols_is_inferred(tree->symbols, stack->frames[position.frame]))
            inferred_samples += stack->samples;
        tree->routed[(*cursor_count)++] = (struct routed_cursor){{i, position}, side};
        tally_add(&children_cost(sides, side).total[stack->series], stack_tally(stack));
    }
    node->is_inferred = is_mostly_inferred(inferred_samples, children_cost(sides, side), sides->series_count);
}

void around_add_roots(struct tree *tree)
{
    const struct stack_search search = {.function = tree->shape.around,
                                        .inlined_too = tree->stack_view.inline_frames};
    g_autofree bool *may_hold = selection_search_stacks(tree->selection, search, tree->cancel);
    /* A stack has a cursor on both sides. */
    tree->routed =
        bulk_grow(tree->routed, (2 * (size_t)tree->selection->stack_count + 1) * sizeof *tree->routed);
    struct children sides = {.series_count = tree->scale.series_count};
    uint32_t cursor_count = 0;
    add_side(tree, may_hold, TOWARD_CALLERS, &sides, &cursor_count);
    add_side(tree, may_hold, TOWARD_CALLEES, &sides, &cursor_count);
    sides.count = cursor_count ? sides.count : 0;
    split_adopt_in_order(tree, &tree->root, &sides, cursor_count);
}
