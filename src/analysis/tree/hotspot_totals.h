/* Numbers the hotspots in the order in which they are met, and adds up their costs. Analysis thread, with a
 * team for a large selection. */
#pragma once

#include "analysis/tree/tree.h"
#include "base/containers/key_map.h"

/* The sort keys that come from a position. Those not sorted by are zero. */
struct code_key {
    struct function_identity function;
    const char *file;
    uint64_t line;
    uint64_t frame_plus_one;
};

struct hotspot {
    uint32_t last_stack_plus_one; /* so that recursion counts once */
    bool is_compiled;             /* somewhere it is not inlined */
    uint64_t heaviest;
    struct cost cost;
    uint32_t self_count;
    site_id site;
    uint32_t group;
    uint32_t code;
};

struct hotspot_totals {
    const struct tree *tree;
    struct stack_view stack_view; /* keyed by line if a sort key needs it */
    struct tuple_table codes;
    uint32_t key_count;
    uint32_t *code_plus_one_of_key;
    bool is_grouped;
    struct key_map index_of_pair; /* of group and code, when there are several groups */
    GArray *spots;
    struct span routed; /* in the tree's scratch space: each stack, to the hotspot that it ends in */
};

/* Counts the tree's selection, or only part of it if `cancel` is set meanwhile. */
void hotspot_totals_init(struct hotspot_totals *totals, const struct tree *tree, const atomic_bool *cancel);
void hotspot_totals_deinit(struct hotspot_totals *totals);

/* The number of the hotspot that a position counts for; NO_INDEX if the frame symbols has moved on. */
uint32_t hotspot_totals_find(struct hotspot_totals *totals, const struct weighted_stack *stack,
                             struct stack_position position);
