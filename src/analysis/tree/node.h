/* A node of a call tree owns weighted cursors, and opening it partitions them by their next position. Trees
 * are derived from a selection and can be thrown away; a node is known by its path. Analysis thread. */
#pragma once

#include "analysis/query/stack_view.h"
#include "analysis/tree/node_path.h"

enum node_kind {
    NODE_GROUP, /* no code of its own, so its cursors' positions are its children's */
    NODE_CHAIN, /* a group whose cursors all go the same way */
    NODE_FRAME,
    NODE_LINE, /* the part of its parent that is on one line */
};

/* All that decides where a node's cursors go next. */
struct node_rule {
    uint8_t kind;       /* enum node_kind */
    uint8_t direction;  /* enum direction */
    uint8_t expansions; /* enum expansion */
};

struct node {
    struct node_rule rule;
    bool is_split;
    bool is_hotspot; /* its cost is the hotspot's, whatever its cursors weigh */
    bool is_inlined; /* in all its cursors */
    bool is_inward;  /* an inline level of its parent, where the tree otherwise leads to callers */
    bool has_hottest_site;
    site_id site; /* that of its heaviest cursor */
    site_id hottest_site;
    uint32_t group; /* these three are of a hotspot */
    uint32_t code;
    uint32_t hotspot_number;
    uint32_t cursor_count;
    uint32_t child_count;
    uint64_t identity; /* among its siblings */
    struct cost cost;
    struct stack_cursor *cursors; /* in the order of their stacks; its parent owns them */
    struct node *children;        /* heaviest first */
    struct stack_cursor *child_cursors;
};

/* Cursors are in the order of their stacks, but far apart below the root. */
static inline void cursors_prefetch(const struct weighted_stack *stacks, const struct stack_cursor *cursors,
                                    uint32_t left)
{
    enum { DISTANCE = 16, FAR = 2 * DISTANCE };
    if (left <= FAR)
        return;
    prefetch(&stacks[cursors[FAR].stack]);
    prefetch(&stacks[cursors[DISTANCE].stack].frames[cursors[DISTANCE].position.frame]);
}

/* The way from a node to one of its children. */
struct edge {
    uint32_t key;
    bool is_line;
    bool is_inward;
};

/* Moves `position` to where it is in a child. False if the cursor ends at this node. */
static ALWAYS_INLINE bool node_follow(struct node_rule rule, const struct stack_view *stack_view,
                                      const struct weighted_stack *stack, struct stack_position *position,
                                      struct edge *edge)
{
    *edge = (struct edge){0};
    if (rule.kind >= NODE_FRAME) {
        if (G_UNLIKELY(rule.kind == NODE_FRAME && rule.expansions & EXPAND_LINES)) {
            *edge = (struct edge){
                stack_view->symbols->sites[stack_view_site(stack_view, stack, *position).index].line.index,
                .is_line = true};
            return true;
        }
        const bool is_expanded =
            !stack_view->inline_frames && (position->level || rule.expansions & EXPAND_INLINES);
        if (G_UNLIKELY(is_expanded) && stack_view_enter_inline(stack_view, stack, position))
            edge->is_inward = rule.direction == TOWARD_CALLERS;
        else if (!stack_view_next(stack_view, stack, rule.direction, position))
            return false;
    }
    edge->key = stack_view_key(stack_view, stack, *position);
    return true;
}

static inline struct node_rule edge_rule(struct node_rule parent, struct edge edge)
{
    return edge.is_line ? (struct node_rule){NODE_LINE, parent.direction, parent.expansions & EXPAND_INLINES}
                        : (struct node_rule){NODE_FRAME, parent.direction, 0};
}

static inline uint64_t edge_identity(struct edge edge)
{
    return (uint64_t)edge.key << 2 | (uint64_t)edge.is_line << 1 | edge.is_inward;
}

static inline uint64_t edge_key_of(uint64_t identity)
{
    return identity >> 2;
}

/* Frees all below the node. */
void node_unsplit(struct node *node);
