#include "analysis/tree/split.h"

#include "analysis/query/chains.h"
#include "analysis/tree/hotspots.h"
#include "base/compare.h"
#include "base/containers/bulk.h"

#include <math.h>
#include <stdlib.h>

/* Nodes are large, so these are sorted in their place. */
struct ranked_child {
    double first;
    double second;
    const struct node *node;
};

static int compare_sites(const struct frame_symbols *symbols, site_id left_id, site_id right_id)
{
    const struct site *left = &symbols->sites[left_id.index];
    const struct site *right = &symbols->sites[right_id.index];
    const struct function *left_function = frame_symbols_function(symbols, left->function);
    const struct function *right_function = frame_symbols_function(symbols, right->function);
    const struct code_line *left_line = frame_symbols_line(symbols, left->line);
    const struct code_line *right_line = frame_symbols_line(symbols, right->line);
    int order = strcmp(left_function->identity.signature, right_function->identity.signature);
    order = order ? order : strcmp(left_function->identity.module, right_function->identity.module);
    order = order ? order
                  : g_strcmp0(left_function->identity.discriminator, right_function->identity.discriminator);
    order = order ? order : g_strcmp0(left_line->file, right_line->file);
    order = order ? order : COMPARE(left_line->number, right_line->number);
    return order ? order
                 : COMPARE(symbols->address_of_frame[left->frame.index].address,
                           symbols->address_of_frame[right->frame.index].address);
}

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
    return compare_sites(tree->symbols, stack_view_site(stack_view, left_stack, left_position),
                         stack_view_site(stack_view, right_stack, right_position));
}

/* Ties go by name, so that the order depends neither on that of the samples nor on any thread's timing. */
static int compare_children(const void *left_rank, const void *right_rank, void *data)
{
    const struct tree *tree = data;
    const struct ranked_child *left = left_rank;
    const struct ranked_child *right = right_rank;
    int order = COMPARE(right->first, left->first);
    order = order ? order : COMPARE(right->second, left->second);
    if (!order && left->node->is_hotspot)
        order = hotspots_compare_keys(tree, left->node, right->node);
    if (!order && left->node->rule.kind == NODE_CHAIN)
        order = compare_chains(tree, left->node, right->node);
    order = order ? order : COMPARE(right->node->is_inward, left->node->is_inward);
    order = order ? order : compare_sites(tree->symbols, left->node->site, right->node->site);
    return order ? order : COMPARE(left->node, right->node);
}

static struct ranked_child rank_child(const struct tree *tree, const struct node *child)
{
    const bool by_self = child->is_hotspot && !tree->shape.by_total;
    const struct tally *first = by_self ? child->cost.self : child->cost.total;
    const struct tally *second = by_self || !child->is_hotspot ? child->cost.total : child->cost.self;
    if (tree->shape.by_change && tree->scale.compares)
        return (struct ranked_child){fabs(scale_change(&tree->scale, first)),
                                     scale_weigh(&tree->scale, first), child};
    return (struct ranked_child){scale_weigh(&tree->scale, first), scale_weigh(&tree->scale, second), child};
}

static struct node *sort_children(struct tree *tree, struct node *children, uint32_t count)
{
    if (count < 2)
        return g_renew(struct node, children, count);
    g_autofree struct ranked_child *ranks = g_new(struct ranked_child, count);
    for (uint32_t i = 0; i < count; i++)
        ranks[i] = rank_child(tree, &children[i]);
    qsort_r(ranks, count, sizeof *ranks, compare_children, tree);
    struct node *sorted = g_new(struct node, count);
    for (uint32_t i = 0; i < count; i++)
        sorted[i] = *ranks[i].node;
    g_free(children);
    return sorted;
}

void routed_append(struct routed_cursor *routed, struct span *first, struct span later,
                   const uint32_t *new_index)
{
    struct routed_cursor *to = routed + first->end;
    for (uint32_t i = later.start; i < later.end; i++)
        *to++ = (struct routed_cursor){routed[i].cursor, new_index[routed[i].child]};
    first->end += later.end - later.start;
}

void split_adopt(struct tree *tree, struct node *node, struct node *children, uint32_t child_count,
                 uint32_t count)
{
    node->child_cursors = BULK_NEW(struct stack_cursor, (size_t)count + 1);
    struct stack_cursor *next = node->child_cursors;
    for (uint32_t i = 0; i < child_count; i++) {
        children[i].cursors = next;
        next += children[i].cursor_count;
        children[i].cursor_count = 0;
    }
    for (uint32_t i = 0; i < count; i++) {
        struct node *child = &children[tree->routed[i].child];
        child->cursors[child->cursor_count++] = tree->routed[i].cursor;
    }
    node->children = sort_children(tree, children, child_count);
    node->child_count = child_count;
    node->is_split = true;
}

void split_into_chains(struct tree *tree, struct node *node)
{
    struct chains chains;
    chains_init(&chains, tree->selection, &tree->stack_view, node->rule.direction, node->cursors,
                node->cursor_count);
    const uint32_t count = sequence_table_count(&chains.keys);
    struct node *children = g_new0(struct node, (size_t)count + 1);
    for (uint32_t i = 0; i < count; i++) {
        const struct sequence *keys = sequence_table_at(&chains.keys, i);
        children[i].rule = (struct node_rule){NODE_CHAIN, node->rule.direction, 0};
        children[i].identity = hash_bytes(keys->values, keys->length * sizeof *keys->values);
        children[i].site = chains.site_of_key[keys->values[keys->length - 1]];
        memcpy(children[i].cost.self, chains.weights[i], sizeof chains.weights[i]);
        memcpy(children[i].cost.total, chains.weights[i], sizeof chains.weights[i]);
    }
    for (uint32_t i = 0; i < node->cursor_count; i++) {
        tree->routed[i] = (struct routed_cursor){node->cursors[i], chains.chain_of_cursor[i]};
        children[chains.chain_of_cursor[i]].cursor_count++;
    }
    chains_deinit(&chains);
    split_adopt(tree, node, children, count, node->cursor_count);
}
