/* One arrangement of a selection as nodes, which are split only when they are looked into. Analysis thread.
 */
#pragma once

#include "analysis/tree/node.h"

/* A cursor on its way to one of a node's children. */
struct routed_cursor {
    struct stack_cursor cursor;
    uint32_t child;
};

struct tree {
    const struct selection *selection; /* outlives it */
    struct frame_symbols *symbols;
    struct shape shape;
    struct stack_view stack_view;
    struct scale scale;
    struct node root;
    struct hotspots *hotspots; /* in that view */

    /* Scratch space for splitting. */
    GArray *child_of_slot[MOST_THREADS];
    struct routed_cursor *routed;
};

/* NULL if `cancel`, which may be NULL, is set meanwhile. */
struct tree *tree_new(const struct selection *selection, const struct shape *shape,
                      const atomic_bool *cancel);
void tree_free(struct tree *tree);

/* Gives the node the children that `expansions` call for. If that needs details which are still to come, it
 * asks for them, splits the node plainly and returns false. */
bool tree_split(struct tree *tree, struct node *node, unsigned expansions);

/* What the node's children are shares of: a hotspot's self or total, and any other node's total. */
const struct tally *tree_basis(const struct tree *tree, const struct node *node);

/* A site on the line where the node costs most. False, after asking, if details are still to come. */
bool tree_find_hottest_site(struct tree *tree, struct node *node, site_id *site);
