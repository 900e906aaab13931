#include "analysis/tree/tree.h"

#include "analysis/query/chains.h"
#include "analysis/tree/hotspots.h"
#include "analysis/tree/split.h"
#include "analysis/tree/split_by_frame.h"
#include "base/containers/bulk.h"

static enum direction direction_of(const struct shape *shape)
{
    if (shape->view == VIEW_HOTSPOTS)
        return shape->hotspot_direction;
    return shape->view == VIEW_BOTTOM_UP || (shape->view == VIEW_FLAME && shape->inverted) ? TOWARD_CALLERS
                                                                                           : TOWARD_CALLEES;
}

/* Under recursion, callers start from the innermost frame and callees from the outermost. */
static void add_side_around(struct tree *tree, enum direction direction, struct node *node,
                            struct stack_cursor *cursors)
{
    *node = (struct node){.rule = {NODE_FRAME, direction, 0}, .identity = direction, .cursors = cursors};
    for (uint32_t i = 0; i < tree->selection->stack_count; i++) {
        const struct weighted_stack *stack = &tree->selection->stacks[i];
        struct stack_position position;
        bool has_position = stack_view_first(&tree->stack_view, stack, direction, &position);
        while (has_position &&
               stack_view_function(&tree->stack_view, stack, position).index != tree->shape.around.index)
            has_position = stack_view_next(&tree->stack_view, stack, direction, &position);
        if (!has_position)
            continue;
        node->site = stack_view_site(&tree->stack_view, stack, position);
        cursors[node->cursor_count++] = (struct stack_cursor){i, position};
        tally_add(&node->cost.total[stack->side], stack_tally(stack));
    }
}

static void split_around(struct tree *tree)
{
    struct node *root = &tree->root;
    const size_t count = tree->selection->stack_count;
    root->children = g_new(struct node, 2);
    root->child_cursors = BULK_NEW(struct stack_cursor, 2 * count + 1);
    add_side_around(tree, TOWARD_CALLERS, &root->children[0], root->child_cursors);
    add_side_around(tree, TOWARD_CALLEES, &root->children[1], root->child_cursors + count);
    root->child_count = root->children->cursor_count ? 2 : 0;
    root->is_split = true;
}

struct tree *tree_new(const struct selection *selection, const struct shape *shape, const atomic_bool *cancel)
{
    struct tree *tree = g_new(struct tree, 1);
    *tree = (struct tree){
        .selection = selection,
        .symbols = selection->symbols,
        .shape = *shape,
        .stack_view = stack_view_of(selection, shape->key),
        .scale = selection->scale,
        .root = {.rule = {NODE_GROUP, direction_of(shape), 0}},
        .routed = BULK_NEW(struct routed_cursor, (size_t)selection->stack_count + 1),
    };
    const struct tally *whole = selection->scale.whole;
    if (shape->normalize && whole[SIDE_BASE].weight && whole[SIDE_NEW].weight)
        tree->scale.base_factor = (double)whole[SIDE_NEW].weight / (double)whole[SIDE_BASE].weight;
    memcpy(tree->root.cost.total, whole, sizeof tree->root.cost.total);
    if (shape->view == VIEW_AROUND)
        split_around(tree);
    else if (shape->view != VIEW_HOTSPOTS)
        tree->root.cursors = cursors_at_start(selection, &tree->stack_view, tree->root.rule.direction,
                                              &tree->root.cursor_count);
    else if (!hotspots_build(tree, cancel))
        g_clear_pointer(&tree, tree_free);
    return tree;
}

void tree_free(struct tree *tree)
{
    node_unsplit(&tree->root);
    g_clear_pointer(&tree->hotspots, hotspots_free);
    bulk_free(tree->root.cursors);
    for (unsigned part = 0; part < MOST_THREADS; part++)
        g_clear_pointer(&tree->child_of_slot[part], g_array_unref);
    bulk_free(tree->routed);
    g_free(tree);
}

static bool want_cursors(struct tree *tree, const struct node *node)
{
    bool are_known = true;
    for (uint32_t i = 0; i < node->cursor_count; i++) {
        cursors_prefetch(tree->selection->stacks, &node->cursors[i], node->cursor_count - i);
        const struct stack_cursor cursor = node->cursors[i];
        are_known &= frame_symbols_want(tree->symbols,
                                        tree->selection->stacks[cursor.stack].frames[cursor.position.frame]);
    }
    return are_known;
}

static bool lists_chains(const struct tree *tree, const struct node *node)
{
    const bool is_flat = tree->shape.mode == GRAPH_FLAT || tree->shape.mode == GRAPH_FOLDED;
    return is_flat && tree->shape.view != VIEW_FLAME && (node == &tree->root || node->is_hotspot);
}

bool tree_split(struct tree *tree, struct node *node, unsigned expansions)
{
    if (node->rule.kind != NODE_FRAME)
        expansions = node->rule.expansions;
    if (node->is_split && node->rule.expansions == expansions)
        return true;
    if (node->is_hotspot)
        hotspots_prepare(tree, node);
    const bool is_possible = node->rule.kind != NODE_FRAME || !expansions || want_cursors(tree, node);
    if (!is_possible && node->is_split)
        return false;
    node_unsplit(node);
    node->rule.expansions = is_possible ? expansions : 0;
    if (lists_chains(tree, node) && !node->rule.expansions)
        split_into_chains(tree, node);
    else
        split_by_next_frame(tree, node);
    return is_possible;
}

const struct tally *tree_basis(const struct tree *tree, const struct node *node)
{
    return node->is_hotspot && !hotspot_starts_from_total(tree, node) ? node->cost.self : node->cost.total;
}
