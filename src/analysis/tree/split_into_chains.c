#include "analysis/tree/split_into_chains.h"

#include "analysis/selection/chains.h"
#include "analysis/tree/split.h"
#include "base/compare.h"

static int compare_chains(const struct tree *tree, const struct node *left, const struct node *right)
{
    const struct stack_view *stack_view = &tree->stack_view;
    const struct weighted_stack *left_stack = &tree->selection->stacks[left->cursors->stack];
    const struct weighted_stack *right_stack = &tree->selection->stacks[right->cursors->stack];
    struct stack_position left_position = left->cursors->position;
    struct stack_position right_position = right->cursors->position;
    while (stack_view_key(stack_view, left_stack, left_position) ==
           stack_view_key(stack_view, right_stack, right_position)) {
        const bool left_goes_on =
            stack_view_next(stack_view, left_stack, left->rule.direction, &left_position);
        const bool right_goes_on =
            stack_view_next(stack_view, right_stack, right->rule.direction, &right_position);
        if (!left_goes_on || !right_goes_on)
            return COMPARE(left_goes_on, right_goes_on);
    }
    return sites_compare(tree->symbols, stack_view_site(stack_view, left_stack, left_position),
                         stack_view_site(stack_view, right_stack, right_position));
}

static void adopt_chains(struct tree *tree, struct node *node, const struct chains *chains)
{
    struct children children = {.series_count = tree->scale.series_count};
    for (uint32_t i = 0; i < sequence_table_count(&chains->keys); i++) {
        const struct sequence *keys = sequence_table_at(&chains->keys, i);
        children_add(&children, &(struct node){.rule = {NODE_CHAIN, node->rule.direction, 0},
                                               .site = chains->site_of_key[keys->values[keys->length - 1]],
                                               .identity = hash_bytes(keys->values,
                                                                      keys->length * sizeof *keys->values)});
        tallies_add(children_cost(&children, i).self, chains_weights(chains, i), children.series_count);
        tallies_add(children_cost(&children, i).total, chains_weights(chains, i), children.series_count);
    }
    for (uint32_t i = 0; i < node->cursor_count && children.count; i++) {
        tree->routed[i] = (struct routed_cursor){node->cursors[i], chains->chain_of_cursor[i]};
        children.nodes[chains->chain_of_cursor[i]].cursor_count++;
    }
    split_adopt(tree, node, &children, node->cursor_count, compare_chains);
}

void split_into_chains(struct tree *tree, struct node *node)
{
    struct chains chains;
    if (chains_try_init(&chains, tree->selection, &tree->stack_view, node->rule.direction, node->cursors,
                        node->cursor_count, tree->cancel))
        adopt_chains(tree, node, &chains);
    chains_deinit(&chains);
}
