/* Numbers the hotspots in the order in which they are met, and adds up their costs. Analysis thread, on all
 * cores for a large selection. */
#pragma once

#include "analysis/tree/split.h"
#include "base/containers/key_map.h"

struct hotspot {
    uint32_t last_stack_plus_one; /* so that recursion counts once */
    bool is_compiled;             /* somewhere it is not inlined */
    uint64_t heaviest;            /* the rank of the stack that `site` is from */
    uint64_t inferred_samples;
    uint32_t self_count; /* of stacks */
    site_id site;
    uint32_t group;
    uint32_t code;
};

struct hotspot_totals {
    const struct tree *tree;
    struct stack_view stack_view; /* keyed by line if a sort key needs it */
    /* A code is one combination of values of the sort keys that depend on a site. */
    struct sort_keys code_keys;
    struct tuple_table codes; /* arrays of struct key_value */
    uint32_t key_count;
    uint32_t *code_plus_one_of_key;
    bool is_grouped;
    struct key_map index_of_pair; /* of group and code, when there are several groups */
    GArray *spots;
    GArray *costs;      /* each element has the tallies of one hotspot's cost */
    struct span routed; /* in the tree's scratch space: each stack, to the hotspot that it ends in */
};

/* Counts the positions that `view` shows, or only some of them if the tree is cancelled meanwhile. */
void hotspot_totals_init(struct hotspot_totals *totals, const struct tree *tree, struct stack_view view);
void hotspot_totals_deinit(struct hotspot_totals *totals);

static inline struct cost hotspot_totals_cost(const struct hotspot_totals *totals, uint32_t index)
{
    return cost_at((struct tally *)totals->costs->data, totals->tree->scale.series_count, index);
}

/* The number of the hotspot that a position counts for; NO_INDEX for a function or line that is newer than
 * the totals. */
uint32_t hotspot_totals_find(struct hotspot_totals *totals, const struct weighted_stack *stack,
                             struct stack_position position);
