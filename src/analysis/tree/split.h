/* What all ways of splitting a node share: collecting its children, and then putting them in order. Analysis
 * thread. */
#pragma once

#include "analysis/tree/tree.h"

/* Children in the order in which they were met. Their costs are kept apart until they are adopted, since both
 * arrays move as they grow. */
struct children {
    uint32_t series_count;
    uint32_t count;
    uint32_t capacity;
    struct node *nodes;
    struct tally *costs;
};

static inline struct cost children_cost(const struct children *children, uint32_t index)
{
    return cost_at(children->costs, children->series_count, index);
}

/* Returns its index. Its cost starts at zero. */
uint32_t children_add(struct children *children, const struct node *child);
void children_deinit(struct children *children);

/* Moves the `later` cursors to the end of the `first`, and gives their children new numbers. */
void routed_append(struct routed_cursor *routed, struct span *first, struct span later,
                   const uint32_t *new_index);

/* Decides between two children of equal cost; 0 leaves that to their names. Among hotspots that are just the
 * functions of one module, it must agree with the names. */
typedef int tie_breaker(const struct tree *tree, const struct node *left, const struct node *right);

/* Makes the children the node's, heaviest first, and ends `children`. Each gets its cursors from the first
 * `cursor_count` of the tree's routed ones. `break_tie` may be NULL. */
void split_adopt(struct tree *tree, struct node *node, struct children *children, uint32_t cursor_count,
                 tie_breaker *break_tie);
/* The same, but they stay in the order in which they were added. */
void split_adopt_in_order(struct tree *tree, struct node *node, struct children *children,
                          uint32_t cursor_count);

int sites_compare(const struct frame_symbols *symbols, site_id left_id, site_id right_id);
