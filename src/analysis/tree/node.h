/* A node of a call tree. It holds a cursor into each stack that passes through it, and it is opened by moving
 * those cursors one position on and grouping them by where they land. Trees are derived from a selection and
 * can be thrown away; see node_path.h for what outlasts them. Analysis thread. */
#pragma once

#include "analysis/selection/stack_view.h"
#include "analysis/tree/node_path.h"

enum node_kind {
    NODE_GROUP, /* has no code of its own, so its cursors already stand at its children */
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
    bool is_hotspot;  /* its cost was summed over all stacks, and need not be that of its cursors */
    bool is_inlined;  /* in all its cursors */
    bool is_inferred; /* in most of its samples */
    bool is_inward;   /* an inline level of its parent, where the tree otherwise leads to callers */
    bool has_hottest_site;
    site_id site; /* that of its heaviest cursor */
    site_id hottest_site;
    uint32_t group; /* of a hotspot: its values for the keys of samples, */
    uint32_t code;  /* and for the keys of sites */
    uint32_t hotspot_number;
    uint32_t cursor_count;
    uint32_t child_count;
    uint64_t identity;            /* among its siblings */
    struct cost cost;             /* its parent owns the tallies */
    struct stack_cursor *cursors; /* in the order of their stacks; its parent owns them */
    struct node *children;        /* heaviest first */
    struct stack_cursor *child_cursors;
};

/* Below the root, a node's stacks lie too far apart for the processor to see the next one coming. `step` is 0
 * for a loop that reads the frame at each cursor, and 1 or -1 for one that reads its caller or callee. */
static inline void cursors_prefetch(const struct weighted_stack *stacks, const struct stack_cursor *cursors,
                                    uint32_t left, int step)
{
    enum { DISTANCE = 32, FAR = 2 * DISTANCE };
    if (left <= FAR)
        return;
    prefetch(&stacks[cursors[FAR].stack]);
    prefetch(stacks[cursors[DISTANCE].stack].frames + MAX(cursors[DISTANCE].position.frame + step, 0));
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
    return child_identity(edge.key, edge.is_line, edge.is_inward);
}

static inline bool is_mostly_inferred(uint64_t inferred_samples, struct cost cost, uint32_t series_count)
{
    uint64_t samples = 0;
    for (uint32_t i = 0; i < series_count; i++)
        samples += cost.total[i].samples;
    return inferred_samples > samples / 2;
}

/* Moves the children's cursors into the place of the node's own, which are lost. A walk that passes each node
 * once then needs no more memory for a deep path than for the root. The block that is left replaces
 * `*spare`. */
void node_give_up_cursors(struct node *node, struct stack_cursor **spare);

/* Frees all below the node. */
void node_unsplit(struct node *node);
