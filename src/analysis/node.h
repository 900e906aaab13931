/* A node of a call tree owns weighted members, and opening it partitions them by their next step. Trees are
 * derived from a selection and can be thrown away; a node is known by its path. Analyst thread. */
#pragma once

#include "analysis/lens.h"
#include "base/hash.h"

enum node_kind {
    NODE_GROUP, /* no code of its own, so its members' steps are its children's */
    NODE_CHAIN, /* a group whose members all go the same way */
    NODE_FRAME,
    NODE_LINE, /* the part of its parent that is on one line */
};

enum expansion { EXPAND_INLINES = 1 << 0, EXPAND_LINES = 1 << 1 };

/* All that decides where a node's members go next. */
struct node_rule {
    uint8_t kind;       /* enum node_kind */
    uint8_t direction;  /* enum direction */
    uint8_t expansions; /* enum expansion */
};

struct node {
    struct node_rule rule;
    bool is_split;
    bool is_hotspot; /* its cost is the hotspot's, whatever its members weigh */
    bool is_inlined; /* in all its members */
    bool is_inward;  /* an inline level of its parent, where the tree otherwise leads to callers */
    bool has_hottest_site;
    site_id site; /* that of its heaviest member */
    site_id hottest_site;
    uint32_t group; /* these three are of a hotspot */
    uint32_t code;
    uint32_t hotspot_number;
    uint32_t member_count;
    uint32_t child_count;
    uint64_t identity; /* among its siblings */
    struct cost cost;
    struct member *members; /* in the order of their entries; its parent owns them */
    struct node *children;  /* heaviest first */
    struct member *child_members;
};

/* Members are in the order of their entries, but far apart below the root. */
static inline void members_prefetch(const struct entry *entries, const struct member *members, uint32_t left)
{
    enum { DISTANCE = 16, FAR = 2 * DISTANCE };
    if (left <= FAR)
        return;
    prefetch(&entries[members[FAR].entry]);
    prefetch(&entries[members[DISTANCE].entry].frames[members[DISTANCE].step.position]);
}

/* The way from a node to one of its children. */
struct edge {
    uint32_t key;
    bool is_line;
    bool is_inward;
};

/* Moves `step` to where it is in a child. False if the member ends at this node. */
static ALWAYS_INLINE bool node_follow(struct node_rule rule, const struct lens *lens,
                                      const struct entry *entry, struct step *step, struct edge *edge)
{
    *edge = (struct edge){0};
    if (rule.kind >= NODE_FRAME) {
        if (G_UNLIKELY(rule.kind == NODE_FRAME && rule.expansions & EXPAND_LINES)) {
            *edge = (struct edge){lens->catalog->sites[lens_site(lens, entry, *step).index].line.index,
                                  .is_line = true};
            return true;
        }
        const bool is_expanded = !lens->inline_frames && (step->level || rule.expansions & EXPAND_INLINES);
        if (G_UNLIKELY(is_expanded) && lens_enter_inline(lens, entry, step))
            edge->is_inward = rule.direction == TOWARD_CALLERS;
        else if (!lens_next(lens, entry, rule.direction, step))
            return false;
    }
    edge->key = lens_key(lens, entry, *step);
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

#define ROOT_PATH 0

static inline uint64_t path_extend(uint64_t path, uint64_t identity)
{
    return hash_step(path, identity);
}

/* Frees all below the node. */
void node_unsplit(struct node *node);
