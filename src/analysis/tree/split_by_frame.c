#include "analysis/tree/split_by_frame.h"

#include "analysis/tree/split.h"

/* The children that one span of the cursors leads to, in the order in which they were met. */
struct partial_split {
    struct span routed;       /* in the tree's scratch space */
    uint32_t *child_plus_one; /* by slot; all zero between splits */
    struct node *children;
    uint64_t *heaviest; /* cursor's weight, of each child */
    uint32_t count;
    uint32_t capacity;
    struct tally self[SIDES]; /* of the cursors that end at the parent */
};

struct partition {
    struct tree *tree;
    const struct node *node;
    struct partial_split parts[MOST_THREADS];
};

static inline uint32_t slot_of(uint64_t key, bool is_inward)
{
    return 2 * key + is_inward;
}

static uint32_t *slot_of_child(const struct partial_split *split, const struct node *child)
{
    return &split->child_plus_one[slot_of(edge_key_of(child->identity), child->is_inward)];
}

static uint32_t *reserve_slots(struct tree *tree, unsigned part)
{
    const guint needed =
        slot_of(MAX(stack_view_key_count(&tree->stack_view), tuple_table_count(&tree->symbols->lines)), 0);
    if (!tree->child_of_slot[part])
        tree->child_of_slot[part] = g_array_new(FALSE, TRUE, sizeof(uint32_t));
    if (tree->child_of_slot[part]->len < needed)
        g_array_set_size(tree->child_of_slot[part], needed);
    return (uint32_t *)tree->child_of_slot[part]->data;
}

static uint32_t add_child(struct partial_split *split, struct node_rule rule, uint64_t identity,
                          bool is_inward)
{
    if (split->count == split->capacity) {
        split->capacity *= 2;
        split->children = g_renew(struct node, split->children, split->capacity);
        split->heaviest = g_renew(uint64_t, split->heaviest, split->capacity);
    }
    split->heaviest[split->count] = 0;
    split->children[split->count] =
        (struct node){.rule = rule, .is_inlined = true, .is_inward = is_inward, .identity = identity};
    return split->count++;
}

static ALWAYS_INLINE void route(const struct partition *partition, struct partial_split *split,
                                struct span span, struct stack_view stack_view, struct node_rule rule)
{
    const struct weighted_stack *stacks = partition->tree->selection->stacks;
    const struct stack_cursor *cursors = partition->node->cursors;
    struct routed_cursor *routed = partition->tree->routed;
    uint32_t routed_end = span.start;
    for (uint32_t i = span.start; i < span.end; i++) {
        cursors_prefetch(stacks, &cursors[i], span.end - i);
        const struct weighted_stack *stack = &stacks[cursors[i].stack];
        struct stack_position position = cursors[i].position;
        struct edge edge;
        if (!node_follow(rule, &stack_view, stack, &position, &edge)) {
            tally_add(&split->self[stack->side], stack_tally(stack));
            continue;
        }
        uint32_t *slot = &split->child_plus_one[slot_of(edge.key, edge.is_inward)];
        if (G_UNLIKELY(!*slot))
            *slot = add_child(split, edge_rule(rule, edge), edge_identity(edge), edge.is_inward) + 1;
        const uint32_t index = *slot - 1;
        routed[routed_end++] = (struct routed_cursor){{cursors[i].stack, position}, index};

        struct node *child = &split->children[index];
        if (G_UNLIKELY(child->cursor_count++ == 0 || stack->weight > split->heaviest[index])) {
            split->heaviest[index] = stack->weight;
            child->site = stack_view_site(&stack_view, stack, position);
        }
        child->is_inlined &= position.level > 0;
        tally_add(&child->cost.total[stack->side], stack_tally(stack));
        if (!node_follow(edge_rule(rule, edge), &stack_view, stack, &position, &edge))
            tally_add(&child->cost.self[stack->side], stack_tally(stack));
    }
    split->routed = (struct span){span.start, routed_end};
}

static void route_span(void *data, unsigned part, struct span span)
{
    struct partition *partition = data;
    const struct stack_view stack_view = partition->tree->stack_view;
    const struct node_rule rule = partition->node->rule;
    /* On this thread's stack, so that no cache line is written by two. */
    struct partial_split split = {.child_plus_one = reserve_slots(partition->tree, part),
                                  .children = g_new0(struct node, 2),
                                  .heaviest = g_new0(uint64_t, 2),
                                  .capacity = 2};
    const struct stack_view plain = stack_view_plain(stack_view.symbols, false);
    if (!stack_view_is_plain(&stack_view) || stack_view.inline_frames || rule.kind != NODE_FRAME ||
        rule.expansions)
        route(partition, &split, span, stack_view, rule);
    else if (rule.direction == TOWARD_CALLEES)
        route(partition, &split, span, plain, (struct node_rule){NODE_FRAME, TOWARD_CALLEES, 0});
    else
        route(partition, &split, span, plain, (struct node_rule){NODE_FRAME, TOWARD_CALLERS, 0});
    partition->parts[part] = split;
}

/* Leaves `first` as if it had gone on through the span of `later`. */
static void absorb(struct partial_split *first, const struct partial_split *later,
                   struct routed_cursor *routed)
{
    g_autofree uint32_t *new_index = g_new(uint32_t, later->count + 1);
    for (uint32_t i = 0; i < later->count; i++) {
        const struct node *part = &later->children[i];
        uint32_t *slot = slot_of_child(first, part);
        if (!*slot)
            *slot = add_child(first, part->rule, part->identity, part->is_inward) + 1;
        const uint32_t index = new_index[i] = *slot - 1;
        struct node *child = &first->children[index];
        if (child->cursor_count == 0 || later->heaviest[i] > first->heaviest[index]) {
            first->heaviest[index] = later->heaviest[i];
            child->site = part->site;
        }
        child->cursor_count += part->cursor_count;
        child->is_inlined &= part->is_inlined;
        cost_add(&child->cost, &part->cost);
    }
    for (int side = 0; side < SIDES; side++)
        tally_add(&first->self[side], later->self[side]);
    routed_append(routed, &first->routed, later->routed, new_index);
}

static void clear_slots(const struct partial_split *split)
{
    for (uint32_t i = 0; i < split->count; i++)
        *slot_of_child(split, &split->children[i]) = 0;
}

void split_by_next_frame(struct tree *tree, struct node *node)
{
    struct partition partition = {tree, .node = node};
    const unsigned parts =
        parallel_for(tree->selection->parallelism, node->cursor_count, route_span, &partition);
    struct partial_split *whole = partition.parts;
    for (const struct partial_split *later = whole + 1; later < whole + parts; later++) {
        absorb(whole, later, tree->routed);
        clear_slots(later);
        g_free(later->children);
        g_free(later->heaviest);
    }
    clear_slots(whole);
    g_free(whole->heaviest);
    if (!node->is_hotspot && node->rule.kind >= NODE_FRAME)
        memcpy(node->cost.self, whole->self, sizeof whole->self);
    split_adopt(tree, node, whole->children, whole->count, whole->routed.end);
}
