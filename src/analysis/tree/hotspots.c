#include "analysis/tree/hotspots.h"

#include "analysis/tree/hotspot_totals.h"
#include "analysis/tree/split.h"
#include "base/compare.h"

/* After this many passes for single hotspots, one pass serves them all. */
enum { MOST_SINGLE_PASSES = 4 };

struct hotspots {
    struct hotspot_totals totals;
    uint32_t single_passes;
    GPtrArray *gathered; /* blocks of cursors */
    bool *is_prepared;   /* by child of the root */
};

static struct node node_of(const struct tree *tree, const struct hotspot *spot)
{
    const struct sort_keys *sort = &tree->selection->scope.sort;
    const bool is_frame = sort_keys_have(sort, SORT_SYMBOL) || sort_keys_have(sort, SORT_SRCLINE);
    return (struct node){
        .rule = {is_frame ? NODE_FRAME : NODE_GROUP, tree->shape.hotspot_direction, 0},
        .is_hotspot = true,
        .is_inlined = is_frame && !spot->is_compiled,
        .site = spot->site,
        .group = spot->group,
        .code = spot->code,
        .cursor_count = spot->self_count,
        .identity = hash_step(
            hash_bytes(tuple_table_at(&tree->selection->groups, spot->group), sizeof(struct group)),
            hash_bytes(tuple_table_at(&tree->hotspots->totals.codes, spot->code), sizeof(struct code_key))),
        .cost = spot->cost,
    };
}

bool hotspots_build(struct tree *tree, const atomic_bool *cancel)
{
    struct hotspots *hotspots = tree->hotspots = g_new0(struct hotspots, 1);
    struct hotspot_totals *totals = &hotspots->totals;
    hotspots->gathered = g_ptr_array_new_with_free_func(g_free);
    hotspot_totals_init(totals, tree, cancel);
    if (is_cancelled(cancel))
        return false;
    const uint32_t count = totals->spots->len;
    struct node *children = g_new(struct node, (size_t)count + 1);
    for (uint32_t i = 0; i < count; i++) {
        children[i] = node_of(tree, &g_array_index(totals->spots, struct hotspot, i));
        children[i].hotspot_number = i;
    }
    g_clear_pointer(&totals->spots, g_array_unref);
    hotspots->is_prepared = g_new0(bool, (size_t)count + 1);
    split_adopt(tree, &tree->root, children, count, totals->routed.end);
    return true;
}

void hotspots_free(struct hotspots *hotspots)
{
    hotspot_totals_deinit(&hotspots->totals);
    g_ptr_array_unref(hotspots->gathered);
    g_free(hotspots->is_prepared);
    g_free(hotspots);
}

bool hotspot_starts_from_total(const struct tree *tree, const struct node *hotspot)
{
    const bool has_self = hotspot->cost.self[SIDE_NEW].samples || hotspot->cost.self[SIDE_BASE].samples;
    return tree->shape.by_total || tree->shape.hotspot_direction == TOWARD_CALLEES || !has_self;
}

/* Counts the cursors of the wanted hotspots, and stores them where there is room already. */
static void gather(const struct tree *tree, struct node *const *wanted, bool stores)
{
    const struct stack_view stack_view = tree->hotspots->totals.stack_view;
    const enum direction direction = tree->shape.hotspot_direction;
    const uint32_t count = tree->root.child_count;
    g_autofree uint32_t *last_stack_plus_one = g_new0(uint32_t, count);
    for (uint32_t i = 0; i < tree->selection->stack_count; i++) {
        const struct weighted_stack *stack = &tree->selection->stacks[i];
        struct stack_position position;
        for (bool more = stack_view_first(&stack_view, stack, direction, &position); more;
             more = stack_view_next(&stack_view, stack, direction, &position)) {
            const uint32_t index = hotspot_totals_find(&tree->hotspots->totals, stack, position);
            if (index >= count || !wanted[index] || last_stack_plus_one[index] == i + 1)
                continue;
            last_stack_plus_one[index] = i + 1;
            if (stores)
                wanted[index]->cursors[wanted[index]->cursor_count] = (struct stack_cursor){i, position};
            wanted[index]->cursor_count++;
        }
    }
}

void hotspots_prepare(struct tree *tree, struct node *hotspot)
{
    struct hotspots *hotspots = tree->hotspots;
    if (!hotspot_starts_from_total(tree, hotspot) || hotspots->is_prepared[hotspot->hotspot_number])
        return;
    const uint32_t count = tree->root.child_count;
    const bool takes_all = hotspots->single_passes++ >= MOST_SINGLE_PASSES;
    g_autofree struct node **wanted = g_new0(struct node *, count);
    for (struct node *node = tree->root.children; node < tree->root.children + count; node++) {
        if ((node != hotspot && !takes_all) || hotspots->is_prepared[node->hotspot_number] ||
            !hotspot_starts_from_total(tree, node))
            continue;
        hotspots->is_prepared[node->hotspot_number] = true;
        wanted[node->hotspot_number] = node;
        node->cursor_count = 0;
    }
    gather(tree, wanted, false);
    for (uint32_t i = 0; i < count; i++) {
        if (wanted[i]) {
            g_ptr_array_add(hotspots->gathered,
                            wanted[i]->cursors = g_new(struct stack_cursor, wanted[i]->cursor_count));
            wanted[i]->cursor_count = 0;
        }
    }
    gather(tree, wanted, true);
}

static int compare_codes(const struct code_key *left, const struct code_key *right)
{
    int order = g_strcmp0(left->function.signature, right->function.signature);
    order = order ? order : g_strcmp0(left->function.module, right->function.module);
    order = order ? order : g_strcmp0(left->file, right->file);
    return order ? order : COMPARE(left->line, right->line);
}

int hotspots_compare_keys(const struct tree *tree, const struct node *left_node,
                          const struct node *right_node)
{
    const struct group *left = tuple_table_at(&tree->selection->groups, left_node->group);
    const struct group *right = tuple_table_at(&tree->selection->groups, right_node->group);
    int order = g_strcmp0(left->comm, right->comm);
    order = order ? order : COMPARE(left->pid, right->pid);
    order = order ? order : COMPARE(left->tid, right->tid);
    order = order ? order : COMPARE(left->cpu, right->cpu);
    const struct tuple_table *codes = &tree->hotspots->totals.codes;
    return order ? order
                 : compare_codes(tuple_table_at(codes, left_node->code),
                                 tuple_table_at(codes, right_node->code));
}
