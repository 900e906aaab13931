#include "analysis/tree/tree.h"

#include "analysis/selection/chains.h"
#include "analysis/tree/around.h"
#include "analysis/tree/hotspots.h"
#include "analysis/tree/my_lines.h"
#include "analysis/tree/split_by_frame.h"
#include "analysis/tree/split_into_chains.h"
#include "base/containers/bulk.h"

/* The root holds every stack, and its children are made like those of any other node. */
static void add_stack_ends(struct tree *tree)
{
    tree->root.cursors = cursors_at_start(tree->selection, &tree->stack_view, tree->root.rule.direction,
                                          &tree->root.cursor_count);
}

static void (*const add_roots[])(struct tree *tree) = {
    [ROOTS_STACK_ENDS] = add_stack_ends,
    [ROOTS_HOTSPOTS] = hotspots_add_roots,
    [ROOTS_AROUND] = around_add_roots,
};

struct tree *tree_new(const struct selection *selection, const struct shape *shape, const atomic_bool *cancel)
{
    struct tree *tree = g_new(struct tree, 1);
    *tree = (struct tree){
        .selection = selection,
        .symbols = selection->symbols,
        .shape = *shape,
        .stack_view = stack_view_of(selection, shape->key),
        .scale = selection->scale,
        .root = {.rule = {NODE_GROUP, shape_direction(shape), 0}},
        .ratios = ratios_of(&selection->scale),
        .cancel = cancel,
        .bytes = selection->stack_count * (sizeof(struct routed_cursor) + sizeof(struct stack_cursor)),
        .routed = BULK_NEW(struct routed_cursor, (size_t)selection->stack_count + 1),
    };
    const struct tally *whole = selection->scale.whole;
    if (shape->normalize)
        scale_normalize(&tree->scale);
    tree->root.cost = cost_at(tree->root_cost.tallies, tree->scale.series_count, 0);
    tallies_add(tree->root.cost.total, whole, tree->scale.series_count);
    add_roots[shape_traits(shape)->roots](tree);
    if (shape_traits(shape)->is_of_my_lines && !is_cancelled(cancel))
        tree->lines = my_lines_break_down(tree);
    if (is_cancelled(cancel))
        g_clear_pointer(&tree, tree_free);
    return tree;
}

void tree_free(struct tree *tree)
{
    node_unsplit(&tree->root);
    g_clear_pointer(&tree->hotspots, hotspots_free);
    g_clear_pointer(&tree->sought_matches, g_array_unref);
    g_free(tree->lines);
    bulk_free(tree->root.cursors);
    for (unsigned part = 0; part < MOST_THREADS; part++)
        g_clear_pointer(&tree->child_of_slot[part], g_array_unref);
    bulk_free(tree->routed);
    bulk_free(tree->spare_cursors);
    g_free(tree);
}

static bool want_cursors(struct tree *tree, const struct node *node)
{
    bool are_known = true;
    for (uint32_t i = 0; i < node->cursor_count && !is_cancelled_at(tree->cancel, i); i++) {
        cursors_prefetch(tree->selection->stacks, &node->cursors[i], node->cursor_count - i, 0);
        const struct stack_cursor cursor = node->cursors[i];
        are_known &= frame_symbols_want(tree->symbols,
                                        tree->selection->stacks[cursor.stack].frames[cursor.position.frame]);
    }
    return are_known;
}

static bool lists_chains(const struct tree *tree, const struct node *node)
{
    const bool is_flat = tree->shape.mode == GRAPH_FLAT || tree->shape.mode == GRAPH_FOLDED;
    return is_flat && shape_traits(&tree->shape)->layout != LAYOUT_FLAME &&
           (node == &tree->root || node->is_hotspot);
}

enum split_outcome tree_split(struct tree *tree, struct node *node, unsigned expansions)
{
    if (node->rule.kind != NODE_FRAME)
        expansions = node->rule.expansions;
    if (node->is_split && node->rule.expansions == expansions)
        return SPLIT_DONE;
    if (node->is_hotspot)
        hotspots_prepare(tree, node);
    const bool is_possible = node->rule.kind != NODE_FRAME || !expansions || want_cursors(tree, node);
    if (is_cancelled(tree->cancel))
        return SPLIT_CANCELLED;
    if (!is_possible && node->is_split)
        return SPLIT_PENDING;
    if (node->is_split)
        tree->nearest_node = NULL; /* it may be among those that are freed */
    node_unsplit(node);
    node->rule.expansions = is_possible ? expansions : 0;
    if (lists_chains(tree, node) && !node->rule.expansions)
        split_into_chains(tree, node);
    else
        split_by_next_frame(tree, node);
    return !node->is_split ? SPLIT_CANCELLED : is_possible ? SPLIT_DONE : SPLIT_PENDING;
}

const struct tally *tree_basis(const struct tree *tree, const struct node *node)
{
    return node->is_hotspot && !hotspot_starts_from_total(tree, node) ? node->cost.self : node->cost.total;
}
