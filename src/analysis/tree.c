#include "analysis/tree.h"

#include "analysis/chains.h"
#include "analysis/hotspots.h"
#include "analysis/next_step.h"
#include "analysis/split.h"
#include "base/bulk.h"

static enum direction direction_of(const struct shape *shape)
{
    if (shape->view == VIEW_HOTSPOTS)
        return shape->hotspot_direction;
    return shape->view == VIEW_BOTTOM_UP || (shape->view == VIEW_FLAME && shape->inverted) ? TOWARD_CALLERS
                                                                                           : TOWARD_CALLEES;
}

/* Under recursion, callers start from the innermost frame and callees from the outermost. */
static void add_side_around(struct tree *tree, enum direction direction, struct node *node,
                            struct member *members)
{
    *node = (struct node){.rule = {NODE_FRAME, direction, 0}, .identity = direction, .members = members};
    for (uint32_t i = 0; i < tree->selection->entry_count; i++) {
        const struct entry *entry = &tree->selection->entries[i];
        struct step step;
        bool has_step = lens_first(&tree->lens, entry, direction, &step);
        while (has_step && lens_function(&tree->lens, entry, step).index != tree->shape.around.index)
            has_step = lens_next(&tree->lens, entry, direction, &step);
        if (!has_step)
            continue;
        node->site = lens_site(&tree->lens, entry, step);
        members[node->member_count++] = (struct member){i, step};
        tally_add(&node->cost.total[entry->side], entry_tally(entry));
    }
}

static void split_around(struct tree *tree)
{
    struct node *root = &tree->root;
    const size_t count = tree->selection->entry_count;
    root->children = g_new(struct node, 2);
    root->child_members = BULK_NEW(struct member, 2 * count + 1);
    add_side_around(tree, TOWARD_CALLERS, &root->children[0], root->child_members);
    add_side_around(tree, TOWARD_CALLEES, &root->children[1], root->child_members + count);
    root->child_count = root->children->member_count ? 2 : 0;
    root->is_split = true;
}

struct tree *tree_new(const struct selection *selection, const struct shape *shape, const atomic_bool *cancel)
{
    struct tree *tree = g_new(struct tree, 1);
    *tree = (struct tree){
        .selection = selection,
        .catalog = selection->catalog,
        .shape = *shape,
        .lens = lens_of(selection, shape->key),
        .scale = selection->scale,
        .root = {.rule = {NODE_GROUP, direction_of(shape), 0}},
        .routed = BULK_NEW(struct routed_member, (size_t)selection->entry_count + 1),
    };
    const struct tally *whole = selection->scale.whole;
    if (shape->normalize && whole[SIDE_BASE].weight && whole[SIDE_NEW].weight)
        tree->scale.base_factor = (double)whole[SIDE_NEW].weight / (double)whole[SIDE_BASE].weight;
    memcpy(tree->root.cost.total, whole, sizeof tree->root.cost.total);
    if (shape->view == VIEW_AROUND)
        split_around(tree);
    else if (shape->view != VIEW_HOTSPOTS)
        tree->root.members =
            members_at_start(selection, &tree->lens, tree->root.rule.direction, &tree->root.member_count);
    else if (!hotspots_build(tree, cancel))
        g_clear_pointer(&tree, tree_free);
    return tree;
}

void tree_free(struct tree *tree)
{
    node_unsplit(&tree->root);
    g_clear_pointer(&tree->hotspots, hotspots_free);
    bulk_free(tree->root.members);
    for (unsigned part = 0; part < LARGEST_TEAM; part++)
        g_clear_pointer(&tree->child_of_slot[part], g_array_unref);
    bulk_free(tree->routed);
    g_free(tree);
}

static bool want_members(struct tree *tree, const struct node *node)
{
    bool are_known = true;
    for (uint32_t i = 0; i < node->member_count; i++) {
        members_prefetch(tree->selection->entries, &node->members[i], node->member_count - i);
        const struct member member = node->members[i];
        are_known &=
            catalog_want(tree->catalog, tree->selection->entries[member.entry].frames[member.step.position]);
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
    const bool is_possible = node->rule.kind != NODE_FRAME || !expansions || want_members(tree, node);
    if (!is_possible && node->is_split)
        return false;
    node_unsplit(node);
    node->rule.expansions = is_possible ? expansions : 0;
    if (lists_chains(tree, node) && !node->rule.expansions)
        split_into_chains(tree, node);
    else
        split_by_next_step(tree, node);
    return is_possible;
}

const struct tally *tree_basis(const struct tree *tree, const struct node *node)
{
    return node->is_hotspot && !hotspot_starts_from_total(tree, node) ? node->cost.self : node->cost.total;
}
