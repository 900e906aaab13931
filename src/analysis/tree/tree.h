/* One arrangement of a selection as nodes, which are split only when they are looked into. Analysis thread.
 */
#pragma once

#include "analysis/cost/ratios.h"
#include "analysis/tree/node.h"

/* A cursor on its way to one of a node's children. */
struct routed_cursor {
    struct stack_cursor cursor;
    uint32_t child;
};

struct nearest_line {
    bool is_found;
    bool is_pending; /* details are still to come */
    site_id site;
    double percent; /* of the node's stacks, by weight, that have this as the nearest */
};

struct tree {
    const struct selection *selection; /* outlives it */
    struct frame_symbols *symbols;
    struct shape shape;
    struct stack_view stack_view;
    struct scale scale;
    struct ratios ratios;
    struct node root;
    struct cost_storage root_cost;
    const atomic_bool *cancel; /* that all work on the tree looks at; or NULL. Its owner may change it. */
    struct hotspots *hotspots; /* in that view */
    struct line_costs *lines;  /* in the lines view, by hotspot number */

    size_t bytes; /* about how much memory it has taken */

    /* The last search of its stacks for one function. The cursor asks for that at every change of view. */
    function_id sought_function;
    GArray *sought_matches; /* or NULL */
    struct tally sought_weight[MOST_SERIES];

    /* The last answer of tree_find_nearest_line, which takes a pass over the node's stacks. */
    const struct node *nearest_node;
    uint64_t nearest_detail_version;
    struct nearest_line nearest;

    /* Scratch space for splitting. */
    GArray *child_of_slot[MOST_THREADS];
    struct routed_cursor *routed;
    struct stack_cursor *spare_cursors; /* a block that a node has given up; or NULL */
};

/* NULL if `cancel`, which may be NULL, is set meanwhile. */
struct tree *tree_new(const struct selection *selection, const struct shape *shape,
                      const atomic_bool *cancel);
void tree_free(struct tree *tree);

enum split_outcome {
    SPLIT_DONE,
    SPLIT_PENDING,   /* it has asked for the details that the expansions need, and is split plainly until then
                      */
    SPLIT_CANCELLED, /* the node may have no children */
};

/* Gives the node the children that `expansions` call for. */
enum split_outcome tree_split(struct tree *tree, struct node *node, unsigned expansions);

/* What the node's children are shares of: a hotspot's self or total, and any other node's total. */
const struct tally *tree_basis(const struct tree *tree, const struct node *node);

/* A site on the line where the node costs most. False if it was cancelled or, after asking for them, if
 * details are still to come. */
bool tree_find_hottest_site(struct tree *tree, struct node *node, site_id *site);
