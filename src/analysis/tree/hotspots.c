#include "analysis/tree/hotspots.h"

#include "analysis/tree/hotspot_totals.h"

/* Finding a hotspot's stacks takes a pass over all stacks. A user who has opened this many will open more, so
 * the next pass serves all hotspots. */
enum { MOST_SINGLE_PASSES = 4 };

struct hotspots {
    struct hotspot_totals totals;
    uint32_t single_passes;
    GPtrArray *gathered; /* blocks of cursors */
    bool *is_prepared;   /* by hotspot number */
};

static uint64_t hash_of_values(const struct tuple_table *table, uint32_t index)
{
    return hash_bytes(tuple_table_at(table, index), table->key_size);
}

static struct node node_of(const struct tree *tree, uint32_t number, struct cost cost)
{
    const struct hotspot_totals *totals = &tree->hotspots->totals;
    const struct hotspot *spot = &g_array_index(totals->spots, struct hotspot, number);
    const struct sort_keys *sort = &tree->selection->scope.sort;
    const bool is_frame = sort->keys[sort_keys_name_index(sort)].descriptor->name_rank > 0;
    return (struct node){
        .rule = {is_frame ? NODE_FRAME : NODE_GROUP, tree->root.rule.direction, 0},
        .is_hotspot = true,
        .is_inlined = is_frame && !spot->is_compiled,
        .is_inferred = is_frame && is_mostly_inferred(spot->inferred_samples, cost, tree->scale.series_count),
        .site = spot->site,
        .group = spot->group,
        .code = spot->code,
        .hotspot_number = number,
        .cursor_count = spot->self_count,
        .identity = hash_step(hash_of_values(&tree->selection->groups, spot->group),
                              hash_of_values(&totals->codes, spot->code)),
    };
}

static int compare_keys(const struct tree *tree, const struct node *left, const struct node *right)
{
    const struct selection *selection = tree->selection;
    const struct hotspot_totals *totals = &tree->hotspots->totals;
    const int order =
        key_values_compare(&selection->group_keys, tuple_table_at(&selection->groups, left->group),
                           tuple_table_at(&selection->groups, right->group));
    return order ? order
                 : key_values_compare(&totals->code_keys, tuple_table_at(&totals->codes, left->code),
                                      tuple_table_at(&totals->codes, right->code));
}

/* Positions are told apart as coarsely as the keys allow, since a code is worked out for each. */
static struct stack_view counted_view(const struct tree *tree)
{
    const struct sort_keys *sort = &tree->selection->scope.sort;
    struct stack_view view = stack_view_of(tree->selection, KEY_FUNCTION);
    for (uint32_t i = 0; i < sort->count; i++)
        view.key = sort->keys[i].descriptor->is_of_line ? KEY_LINE : view.key;
    if (shape_traits(&tree->shape)->is_of_my_lines)
        view.hidden = tree->selection->not_mine;
    return view;
}

void hotspots_add_roots(struct tree *tree)
{
    struct hotspots *hotspots = tree->hotspots = g_new0(struct hotspots, 1);
    struct hotspot_totals *totals = &hotspots->totals;
    hotspots->gathered = g_ptr_array_new_with_free_func(g_free);
    hotspot_totals_init(totals, tree, counted_view(tree));
    if (is_cancelled(tree->cancel))
        return;
    const uint32_t count = totals->spots->len;
    struct children children = {tree->scale.series_count, count, count, g_new(struct node, (size_t)count + 1),
                                (struct tally *)g_array_free(g_steal_pointer(&totals->costs), FALSE)};
    for (uint32_t i = 0; i < count; i++)
        children.nodes[i] = node_of(tree, i, children_cost(&children, i));
    g_clear_pointer(&totals->spots, g_array_unref);
    hotspots->is_prepared = g_new0(bool, (size_t)count + 1);
    split_adopt(tree, &tree->root, &children, totals->routed.end, compare_keys);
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
    return tree->shape.by_total || hotspot->rule.direction == TOWARD_CALLEES ||
           !scale_has_samples(&tree->scale, hotspot->cost.self);
}

/* The cursors found for one hotspot. */
struct gathering {
    bool is_wanted;
    uint32_t last_stack_plus_one;
    uint32_t count;
    struct stack_cursor *cursors; /* NULL while they are only counted */
};

static void gather(const struct tree *tree, struct gathering *gatherings)
{
    struct hotspot_totals *totals = &tree->hotspots->totals;
    const struct stack_view view = totals->stack_view;
    const enum direction direction = tree->root.rule.direction;
    for (uint32_t i = 0; i < tree->selection->stack_count && !is_cancelled_at(tree->cancel, i); i++) {
        const struct weighted_stack *stack = &tree->selection->stacks[i];
        struct stack_position position;
        for (bool more = stack_view_first(&view, stack, direction, &position); more;
             more = stack_view_next(&view, stack, direction, &position)) {
            const uint32_t number = hotspot_totals_find(totals, stack, position);
            struct gathering *gathering = number < tree->root.child_count ? &gatherings[number] : NULL;
            if (!gathering || !gathering->is_wanted || gathering->last_stack_plus_one == i + 1)
                continue;
            gathering->last_stack_plus_one = i + 1;
            if (gathering->cursors)
                gathering->cursors[gathering->count] = (struct stack_cursor){i, position};
            gathering->count++;
        }
    }
}

/* Counts first, so that all the cursors fit into one block, which it returns. */
static struct stack_cursor *gather_into_block(const struct tree *tree, struct gathering *gatherings)
{
    gather(tree, gatherings);
    size_t total = 0;
    for (uint32_t i = 0; i < tree->root.child_count; i++)
        total += gatherings[i].count;
    struct stack_cursor *block = g_new(struct stack_cursor, total + 1);
    struct stack_cursor *next = block;
    for (uint32_t i = 0; i < tree->root.child_count; i++) {
        const uint32_t count = gatherings[i].count;
        gatherings[i] = (struct gathering){gatherings[i].is_wanted, .cursors = next};
        next += count;
    }
    if (!is_cancelled(tree->cancel))
        gather(tree, gatherings);
    return block;
}

void hotspots_prepare(struct tree *tree, struct node *hotspot)
{
    struct hotspots *hotspots = tree->hotspots;
    if (!hotspot_starts_from_total(tree, hotspot) || hotspots->is_prepared[hotspot->hotspot_number])
        return;
    struct node *const end = tree->root.children + tree->root.child_count;
    const bool takes_all = hotspots->single_passes >= MOST_SINGLE_PASSES;
    g_autofree struct gathering *gatherings = g_new0(struct gathering, tree->root.child_count);
    for (const struct node *node = tree->root.children; node < end; node++)
        gatherings[node->hotspot_number].is_wanted = (node == hotspot || takes_all) &&
                                                     !hotspots->is_prepared[node->hotspot_number] &&
                                                     hotspot_starts_from_total(tree, node);
    g_autofree struct stack_cursor *block = gather_into_block(tree, gatherings);
    if (is_cancelled(tree->cancel))
        return;
    g_ptr_array_add(hotspots->gathered, g_steal_pointer(&block));
    hotspots->single_passes++;
    for (struct node *node = tree->root.children; node < end; node++) {
        const struct gathering *gathering = &gatherings[node->hotspot_number];
        if (gathering->is_wanted) {
            hotspots->is_prepared[node->hotspot_number] = true;
            node->cursors = gathering->cursors;
            node->cursor_count = gathering->count;
        }
    }
}
