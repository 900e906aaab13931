#include "analysis/split.h"

#include "analysis/chains.h"
#include "analysis/hotspots.h"
#include "base/bulk.h"
#include "base/compare.h"

#include <math.h>
#include <stdlib.h>

/* Nodes are large, so these are sorted in their place. */
struct ranked_child {
    double first;
    double second;
    const struct node *node;
};

static int compare_sites(const struct catalog *catalog, site_id left_id, site_id right_id)
{
    const struct site *left = &catalog->sites[left_id.index];
    const struct site *right = &catalog->sites[right_id.index];
    const struct function *left_function = catalog_function(catalog, left->function);
    const struct function *right_function = catalog_function(catalog, right->function);
    const struct code_line *left_line = catalog_line(catalog, left->line);
    const struct code_line *right_line = catalog_line(catalog, right->line);
    int order = strcmp(left_function->identity.signature, right_function->identity.signature);
    order = order ? order : strcmp(left_function->identity.module, right_function->identity.module);
    order = order ? order
                  : g_strcmp0(left_function->identity.discriminator, right_function->identity.discriminator);
    order = order ? order : g_strcmp0(left_line->file, right_line->file);
    order = order ? order : COMPARE(left_line->number, right_line->number);
    return order ? order
                 : COMPARE(catalog->address_of_frame[left->frame.index].address,
                           catalog->address_of_frame[right->frame.index].address);
}

static int compare_chains(const struct tree *tree, const struct node *left, const struct node *right)
{
    const struct lens *lens = &tree->lens;
    const struct entry *left_entry = &tree->selection->entries[left->members->entry];
    const struct entry *right_entry = &tree->selection->entries[right->members->entry];
    struct step left_step = left->members->step;
    struct step right_step = right->members->step;
    while (lens_key(lens, left_entry, left_step) == lens_key(lens, right_entry, right_step)) {
        const bool left_goes_on = lens_next(lens, left_entry, left->rule.direction, &left_step);
        const bool right_goes_on = lens_next(lens, right_entry, right->rule.direction, &right_step);
        if (!left_goes_on || !right_goes_on)
            return COMPARE(left_goes_on, right_goes_on);
    }
    return compare_sites(tree->catalog, lens_site(lens, left_entry, left_step),
                         lens_site(lens, right_entry, right_step));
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
    order = order ? order : compare_sites(tree->catalog, left->node->site, right->node->site);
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

void split_adopt(struct tree *tree, struct node *node, struct node *children, uint32_t child_count,
                 uint32_t count)
{
    node->child_members = BULK_NEW(struct member, (size_t)count + 1);
    struct member *next = node->child_members;
    for (uint32_t i = 0; i < child_count; i++) {
        children[i].members = next;
        next += children[i].member_count;
        children[i].member_count = 0;
    }
    for (uint32_t i = 0; i < count; i++) {
        struct node *child = &children[tree->routed[i].child];
        child->members[child->member_count++] = tree->routed[i].member;
    }
    node->children = sort_children(tree, children, child_count);
    node->child_count = child_count;
    node->is_split = true;
}

/* The children of one node while they are being found. */
struct nursery {
    struct node *children;
    uint64_t *heaviest; /* member's weight, of each child */
    uint32_t count;
    uint32_t capacity;
};

static uint32_t add_child(struct nursery *nursery, struct node_rule parent, struct edge edge)
{
    if (nursery->count == nursery->capacity) {
        nursery->capacity = 2 * nursery->capacity + 2;
        nursery->children = g_renew(struct node, nursery->children, nursery->capacity);
        nursery->heaviest = g_renew(uint64_t, nursery->heaviest, nursery->capacity);
    }
    nursery->heaviest[nursery->count] = 0;
    nursery->children[nursery->count] = (struct node){.rule = edge_rule(parent, edge),
                                                      .is_inlined = true,
                                                      .is_inward = edge.is_inward,
                                                      .identity = edge_identity(edge)};
    return nursery->count++;
}

static inline void count_member(struct nursery *nursery, uint32_t index, const struct lens *lens,
                                const struct entry *entry, struct step step)
{
    struct node *child = &nursery->children[index];
    if (child->member_count++ == 0 || entry->weight > nursery->heaviest[index]) {
        nursery->heaviest[index] = entry->weight;
        child->site = lens_site(lens, entry, step);
    }
    child->is_inlined &= step.level > 0;
    tally_add(&child->cost.total[entry->side], entry_tally(entry));
    struct edge onward;
    if (!node_follow(child->rule, lens, entry, &step, &onward))
        tally_add(&child->cost.self[entry->side], entry_tally(entry));
}

/* Twice the key, plus one for an inward edge. Slots are zero between splits. */
static uint32_t *reserve_slots(struct tree *tree)
{
    const guint needed = 2 * MAX(lens_key_count(&tree->lens), tuple_table_count(&tree->catalog->lines));
    if (tree->child_of_slot->len < needed)
        g_array_set_size(tree->child_of_slot, needed);
    return (uint32_t *)tree->child_of_slot->data;
}

/* Members are in the order of their entries, but far apart below the root. */
static inline void prefetch_members(const struct entry *entries, const struct node *node, uint32_t at)
{
    enum { DISTANCE = 16 };
    if (at + 2 * DISTANCE >= node->member_count)
        return;
    prefetch(&entries[node->members[at + 2 * DISTANCE].entry]);
    const struct member near = node->members[at + DISTANCE];
    prefetch(&entries[near.entry].frames[near.step.position]);
}

void split_by_next_step(struct tree *tree, struct node *node)
{
    const struct lens lens = tree->lens;
    const struct entry *entries = tree->selection->entries;
    uint32_t *child_plus_one = reserve_slots(tree);
    struct nursery nursery = {0};
    struct tally self[SIDES] = {0};
    uint32_t routed = 0;
    for (uint32_t i = 0; i < node->member_count; i++) {
        prefetch_members(entries, node, i);
        struct member member = node->members[i];
        const struct entry *entry = &entries[member.entry];
        struct edge edge;
        if (!node_follow(node->rule, &lens, entry, &member.step, &edge)) {
            tally_add(&self[entry->side], entry_tally(entry));
            continue;
        }
        uint32_t *slot = &child_plus_one[2 * edge.key + edge.is_inward];
        if (!*slot)
            *slot = add_child(&nursery, node->rule, edge) + 1;
        count_member(&nursery, *slot - 1, &lens, entry, member.step);
        tree->routed[routed++] = (struct routed_member){member, *slot - 1};
    }
    for (uint32_t i = 0; i < nursery.count; i++)
        child_plus_one[2 * (nursery.children[i].identity >> 2) + nursery.children[i].is_inward] = 0;
    if (!node->is_hotspot && node->rule.kind >= NODE_FRAME)
        memcpy(node->cost.self, self, sizeof self);
    g_free(nursery.heaviest);
    split_adopt(tree, node, nursery.children, nursery.count, routed);
}

void split_into_chains(struct tree *tree, struct node *node)
{
    struct chains chains;
    chains_init(&chains, tree->selection, &tree->lens, node->rule.direction, node->members,
                node->member_count);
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
    for (uint32_t i = 0; i < node->member_count; i++) {
        tree->routed[i] = (struct routed_member){node->members[i], chains.chain_of_member[i]};
        children[chains.chain_of_member[i]].member_count++;
    }
    chains_deinit(&chains);
    split_adopt(tree, node, children, count, node->member_count);
}
