#include "analysis/next_step.h"

#include "analysis/split.h"

/* The children that one span of the members leads to, in the order in which they were met. */
struct nursery {
    struct span routed;       /* in the tree's scratch space */
    uint32_t *child_plus_one; /* by slot; all zero between splits */
    struct node *children;
    uint64_t *heaviest; /* member's weight, of each child */
    uint32_t count;
    uint32_t capacity;
    struct tally self[SIDES]; /* of the members that end at the parent */
};

struct partition {
    struct tree *tree;
    const struct node *node;
    struct nursery nurseries[LARGEST_TEAM];
};

static inline uint32_t slot_of(uint64_t key, bool is_inward)
{
    return 2 * key + is_inward;
}

static uint32_t *slot_of_child(const struct nursery *nursery, const struct node *child)
{
    return &nursery->child_plus_one[slot_of(edge_key_of(child->identity), child->is_inward)];
}

static uint32_t *reserve_slots(struct tree *tree, unsigned part)
{
    const guint needed =
        slot_of(MAX(lens_key_count(&tree->lens), tuple_table_count(&tree->catalog->lines)), 0);
    if (!tree->child_of_slot[part])
        tree->child_of_slot[part] = g_array_new(FALSE, TRUE, sizeof(uint32_t));
    if (tree->child_of_slot[part]->len < needed)
        g_array_set_size(tree->child_of_slot[part], needed);
    return (uint32_t *)tree->child_of_slot[part]->data;
}

static uint32_t add_child(struct nursery *nursery, struct node_rule rule, uint64_t identity, bool is_inward)
{
    if (nursery->count == nursery->capacity) {
        nursery->capacity *= 2;
        nursery->children = g_renew(struct node, nursery->children, nursery->capacity);
        nursery->heaviest = g_renew(uint64_t, nursery->heaviest, nursery->capacity);
    }
    nursery->heaviest[nursery->count] = 0;
    nursery->children[nursery->count] =
        (struct node){.rule = rule, .is_inlined = true, .is_inward = is_inward, .identity = identity};
    return nursery->count++;
}

static ALWAYS_INLINE void route(const struct partition *partition, struct nursery *nursery, struct span span,
                                struct lens lens, struct node_rule rule)
{
    const struct entry *entries = partition->tree->selection->entries;
    const struct member *members = partition->node->members;
    struct routed_member *routed = partition->tree->routed;
    uint32_t routed_end = span.start;
    for (uint32_t i = span.start; i < span.end; i++) {
        members_prefetch(entries, &members[i], span.end - i);
        const struct entry *entry = &entries[members[i].entry];
        struct step step = members[i].step;
        struct edge edge;
        if (!node_follow(rule, &lens, entry, &step, &edge)) {
            tally_add(&nursery->self[entry->side], entry_tally(entry));
            continue;
        }
        uint32_t *slot = &nursery->child_plus_one[slot_of(edge.key, edge.is_inward)];
        if (G_UNLIKELY(!*slot))
            *slot = add_child(nursery, edge_rule(rule, edge), edge_identity(edge), edge.is_inward) + 1;
        const uint32_t index = *slot - 1;
        routed[routed_end++] = (struct routed_member){{members[i].entry, step}, index};

        struct node *child = &nursery->children[index];
        if (G_UNLIKELY(child->member_count++ == 0 || entry->weight > nursery->heaviest[index])) {
            nursery->heaviest[index] = entry->weight;
            child->site = lens_site(&lens, entry, step);
        }
        child->is_inlined &= step.level > 0;
        tally_add(&child->cost.total[entry->side], entry_tally(entry));
        if (!node_follow(edge_rule(rule, edge), &lens, entry, &step, &edge))
            tally_add(&child->cost.self[entry->side], entry_tally(entry));
    }
    nursery->routed = (struct span){span.start, routed_end};
}

static void route_span(void *data, unsigned part, struct span span)
{
    struct partition *partition = data;
    const struct lens lens = partition->tree->lens;
    const struct node_rule rule = partition->node->rule;
    /* On this thread's stack, so that no cache line is written by two. */
    struct nursery nursery = {.child_plus_one = reserve_slots(partition->tree, part),
                              .children = g_new0(struct node, 2),
                              .heaviest = g_new0(uint64_t, 2),
                              .capacity = 2};
    const struct lens plain = lens_plain(lens.catalog, false);
    if (!lens_is_plain(&lens) || lens.inline_frames || rule.kind != NODE_FRAME || rule.expansions)
        route(partition, &nursery, span, lens, rule);
    else if (rule.direction == TOWARD_CALLEES)
        route(partition, &nursery, span, plain, (struct node_rule){NODE_FRAME, TOWARD_CALLEES, 0});
    else
        route(partition, &nursery, span, plain, (struct node_rule){NODE_FRAME, TOWARD_CALLERS, 0});
    partition->nurseries[part] = nursery;
}

/* Leaves `first` as if it had gone on through the span of `later`. */
static void absorb(struct nursery *first, const struct nursery *later, struct routed_member *routed)
{
    g_autofree uint32_t *new_index = g_new(uint32_t, later->count + 1);
    for (uint32_t i = 0; i < later->count; i++) {
        const struct node *part = &later->children[i];
        uint32_t *slot = slot_of_child(first, part);
        if (!*slot)
            *slot = add_child(first, part->rule, part->identity, part->is_inward) + 1;
        const uint32_t index = new_index[i] = *slot - 1;
        struct node *child = &first->children[index];
        if (child->member_count == 0 || later->heaviest[i] > first->heaviest[index]) {
            first->heaviest[index] = later->heaviest[i];
            child->site = part->site;
        }
        child->member_count += part->member_count;
        child->is_inlined &= part->is_inlined;
        cost_add(&child->cost, &part->cost);
    }
    for (int side = 0; side < SIDES; side++)
        tally_add(&first->self[side], later->self[side]);
    routed_append(routed, &first->routed, later->routed, new_index);
}

static void clear_slots(const struct nursery *nursery)
{
    for (uint32_t i = 0; i < nursery->count; i++)
        *slot_of_child(nursery, &nursery->children[i]) = 0;
}

void split_by_next_step(struct tree *tree, struct node *node)
{
    struct partition partition = {tree, .node = node};
    const unsigned parts = team_run(tree->selection->team, node->member_count, route_span, &partition);
    struct nursery *whole = partition.nurseries;
    for (const struct nursery *later = whole + 1; later < whole + parts; later++) {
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
