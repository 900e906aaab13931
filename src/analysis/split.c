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

void routed_append(struct routed_member *routed, struct span *first, struct span later,
                   const uint32_t *new_index)
{
    struct routed_member *to = routed + first->end;
    for (uint32_t i = later.start; i < later.end; i++)
        *to++ = (struct routed_member){routed[i].member, new_index[routed[i].child]};
    first->end += later.end - later.start;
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
