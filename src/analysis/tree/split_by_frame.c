#include "analysis/tree/split_by_frame.h"

#include "analysis/tree/split.h"

/* What the loop over cursors keeps of a child. Its node is larger, and is filled in afterwards. */
struct child_tracker {
    uint64_t heaviest; /* the weight of the stack that `site` is from */
    uint64_t inferred_samples;
    uint32_t cursor_count;
    site_id site;
    bool is_compiled; /* in some cursor it is not inlined */
};

/* One thread's part of a split: the children that its span of the cursors leads to. */
struct partial_split {
    struct span routed;       /* in the tree's scratch space */
    uint32_t *child_plus_one; /* by slot; all zero between splits */
    struct children children;
    struct child_tracker *trackers; /* by child */
    struct tally self[MOST_SERIES]; /* of the cursors that end at the parent */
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
    return &split->child_plus_one[slot_of(child_identity_key(child->identity), child->is_inward)];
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

G_GNUC_NO_INLINE static uint32_t add_child(struct partial_split *split, struct node_rule rule,
                                           uint64_t identity, bool is_inward)
{
    const uint32_t capacity = split->children.capacity;
    const uint32_t index = children_add(
        &split->children, &(struct node){.rule = rule, .is_inward = is_inward, .identity = identity});
    if (split->children.capacity != capacity)
        split->trackers = g_renew(struct child_tracker, split->trackers, split->children.capacity);
    split->trackers[index] = (struct child_tracker){0};
    return index;
}

/* A cursor that has moved on to a child. */
struct moved_cursor {
    struct tally tally;
    struct stack_cursor cursor;
    struct edge edge;
    uint32_t child;
    uint8_t series;
    bool is_inferred;
    bool goes_further;
};

/* Returns how many of the cursors do not end at the parent. */
static ALWAYS_INLINE uint32_t move_cursors(const struct partition *partition, struct partial_split *split,
                                           struct span span, const struct stack_view *stack_view,
                                           struct node_rule rule, struct moved_cursor *moved)
{
    const struct weighted_stack *stacks = partition->tree->selection->stacks;
    const struct stack_cursor *cursors = partition->node->cursors;
    const uint32_t cursor_count = partition->node->cursor_count;
    const int step = rule.kind < NODE_FRAME ? 0 : rule.direction == TOWARD_CALLERS ? 1 : -1;
    struct moved_cursor *next = moved;
    for (uint32_t i = span.start; i < span.end; i++) {
        cursors_prefetch(stacks, &cursors[i], cursor_count - i, step);
        const struct weighted_stack *stack = &stacks[cursors[i].stack];
        struct stack_position position = cursors[i].position;
        struct edge edge;
        if (!node_follow(rule, stack_view, stack, &position, &edge)) {
            tally_add(&split->self[stack->series], stack_tally(stack));
            continue;
        }
        next->tally = stack_tally(stack);
        next->cursor = (struct stack_cursor){cursors[i].stack, position};
        next->edge = edge;
        next->series = stack->series;
        next->is_inferred = frame_symbols_is_inferred(stack_view->symbols, stack->frames[position.frame]);
        next++->goes_further = node_follow(edge_rule(rule, edge), stack_view, stack, &position, &edge);
    }
    return (uint32_t)(next - moved);
}

static ALWAYS_INLINE void find_children(struct partial_split *split, struct node_rule rule,
                                        struct moved_cursor *moved, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        const struct edge *edge = &moved[i].edge;
        uint32_t *slot = &split->child_plus_one[slot_of(edge->key, edge->is_inward)];
        if (G_UNLIKELY(!*slot))
            *slot = add_child(split, edge_rule(rule, *edge), edge_identity(*edge), edge->is_inward) + 1;
        moved[i].child = *slot - 1;
    }
}

static ALWAYS_INLINE void add_to_children(const struct tree *tree, struct partial_split *split,
                                          uint32_t series_count, const struct moved_cursor *moved,
                                          uint32_t count)
{
    struct routed_cursor *routed = tree->routed + split->routed.end;
    struct child_tracker *trackers = split->trackers;
    struct tally *costs = split->children.costs;
    for (const struct moved_cursor *at = moved; at < moved + count; at++) {
        const struct tally tally = at->tally;
        struct child_tracker *tracker = &trackers[at->child];
        /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a slot is set only with its child. */
        if (G_UNLIKELY(tracker->cursor_count++ == 0 || tally.weight > tracker->heaviest)) {
            tracker->heaviest = tally.weight;
            tracker->site = stack_view_site(&tree->stack_view, &tree->selection->stacks[at->cursor.stack],
                                            at->cursor.position);
        }
        if (at->cursor.position.level == 0)
            tracker->is_compiled = true;
        if (G_UNLIKELY(at->is_inferred))
            tracker->inferred_samples += tally.samples;
        *routed++ = (struct routed_cursor){at->cursor, at->child};
        const struct cost cost = cost_at(costs, series_count, at->child);
        const uint32_t series = series_count == 1 ? 0 : at->series;
        tally_add(&cost.total[series], tally);
        /* A mask instead of a branch, because the processor cannot predict which stacks end here. */
        const uint64_t if_self = (uint64_t)at->goes_further - 1;
        tally_add(&cost.self[series], (struct tally){tally.samples & if_self, tally.weight & if_self});
    }
    split->routed.end += count;
}

/* Reading the stacks misses the cache, and adding to a child waits for the addition before. In loops of their
 * own, the misses overlap. */
static ALWAYS_INLINE void route(const struct partition *partition, struct partial_split *split,
                                struct span span, struct stack_view stack_view, struct node_rule rule,
                                uint32_t series_count)
{
    enum { BATCH = 128 };
    split->routed = (struct span){span.start, span.start};
    for (struct span batch = split->routed; batch.end < span.end && !is_cancelled(partition->tree->cancel);) {
        struct moved_cursor moved[BATCH];
        batch = (struct span){batch.end, batch.end + MIN(span.end - batch.end, BATCH)};
        const uint32_t count = move_cursors(partition, split, batch, &stack_view, rule, moved);
        find_children(split, rule, moved, count);
        add_to_children(partition->tree, split, series_count, moved, count);
    }
}

static void route_span(void *data, unsigned part, struct span span)
{
    struct partition *partition = data;
    const struct stack_view stack_view = partition->tree->stack_view;
    const struct node_rule rule = partition->node->rule;
    /* A local, so that no two threads write to the same cache line. */
    struct partial_split split = {.child_plus_one = reserve_slots(partition->tree, part),
                                  .children.series_count = partition->tree->scale.series_count};
    const struct stack_view plain = stack_view_plain(stack_view.symbols, false);
    if (!stack_view_is_plain(&stack_view) || stack_view.inline_frames || rule.kind != NODE_FRAME ||
        rule.expansions || split.children.series_count > 1)
        route(partition, &split, span, stack_view, rule, split.children.series_count);
    else if (rule.direction == TOWARD_CALLEES)
        route(partition, &split, span, plain, (struct node_rule){NODE_FRAME, TOWARD_CALLEES, 0}, 1);
    else
        route(partition, &split, span, plain, (struct node_rule){NODE_FRAME, TOWARD_CALLERS, 0}, 1);
    partition->parts[part] = split;
}

static void tracker_add(struct child_tracker *first, const struct child_tracker *later)
{
    if (first->cursor_count == 0 || later->heaviest > first->heaviest) {
        first->heaviest = later->heaviest;
        first->site = later->site;
    }
    first->cursor_count += later->cursor_count;
    first->is_compiled |= later->is_compiled;
    first->inferred_samples += later->inferred_samples;
}

/* Leaves `first` as if it had gone on through the span of `later`. */
static void merge_parts(struct partial_split *first, const struct partial_split *later,
                        struct routed_cursor *routed)
{
    const uint32_t series_count = first->children.series_count;
    g_autofree uint32_t *new_index = g_new(uint32_t, later->children.count + 1);
    for (uint32_t i = 0; i < later->children.count; i++) {
        const struct node *part = &later->children.nodes[i];
        uint32_t *slot = slot_of_child(first, part);
        if (!*slot)
            *slot = add_child(first, part->rule, part->identity, part->is_inward) + 1;
        const uint32_t index = new_index[i] = *slot - 1;
        tracker_add(&first->trackers[index], &later->trackers[i]);
        cost_add(children_cost(&first->children, index), children_cost(&later->children, i), series_count);
    }
    tallies_add(first->self, later->self, series_count);
    routed_append(routed, &first->routed, later->routed, new_index);
}

/* Leaves only its children. */
static void finish_part(struct partial_split *split)
{
    for (uint32_t i = 0; i < split->children.count; i++) {
        struct node *child = &split->children.nodes[i];
        const struct child_tracker *tracker = &split->trackers[i];
        *slot_of_child(split, child) = 0;
        child->site = tracker->site;
        child->cursor_count = tracker->cursor_count;
        child->is_inlined = !tracker->is_compiled;
        child->is_inferred = is_mostly_inferred(tracker->inferred_samples, children_cost(&split->children, i),
                                                split->children.series_count);
    }
    g_free(split->trackers);
}

void split_by_next_frame(struct tree *tree, struct node *node)
{
    /* Not zeroed: it is large, and most nodes are small. */
    struct partition partition;
    partition.tree = tree;
    partition.node = node;
    const unsigned parts =
        parallel_for(tree->selection->parallelism, node->cursor_count, route_span, &partition);
    struct partial_split *whole = partition.parts;
    for (struct partial_split *later = whole + 1; later < whole + parts; later++) {
        merge_parts(whole, later, tree->routed);
        finish_part(later);
        children_deinit(&later->children);
    }
    finish_part(whole);
    if (is_cancelled(tree->cancel)) {
        children_deinit(&whole->children);
        return;
    }
    if (!node->is_hotspot && node->rule.kind >= NODE_FRAME)
        memcpy(node->cost.self, whole->self, tree->scale.series_count * sizeof *whole->self);
    split_adopt(tree, node, &whole->children, whole->routed.end, NULL);
}
