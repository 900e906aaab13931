/* The rows of one view, in the order in which they are drawn. Made on the analysis thread, and then immutable
 * and counted, since most requests only move the cursor and get the same rows. */
#pragma once

#include "analysis/rows/folds.h"
#include "analysis/rows/row.h"
#include "base/containers/arena.h"
#include "base/threads/refcount.h"

struct listing {
    struct refcount refcount;
    struct query query;
    event_id event;
    struct scale scale;
    struct tally unfiltered[SIDES];
    const struct filter *emptying_filter; /* the filter that left nothing, or NULL */
    const char *warning;                  /* these two are the selection's */
    const char *failure;
    bool hit_limit; /* not all that was asked for is open */
    GArray *rows;   /* struct row */
    struct arena storage;
};

struct listing *listing_new(void);
/* Both take NULL too. */
struct listing *listing_retain(struct listing *listing);
void listing_release(struct listing *listing);

static inline const struct row *listing_row(const struct listing *listing, uint32_t index)
{
    return &g_array_index(listing->rows, struct row, index);
}

/* Whether its rows are nodes of a tree, which jumps and searches can go to. */
static inline bool view_has_nodes(enum view view)
{
    return view_traits(view)->layout == LAYOUT_ROWS || view_traits(view)->layout == LAYOUT_FLAME;
}

static inline bool listing_has_nodes(const struct listing *listing)
{
    return view_has_nodes(listing->query.shape.view);
}

/* The row at the end of the node path, else its nearest ancestor, else NO_INDEX. `hint` is tried first. */
uint32_t listing_find(const struct listing *listing, const struct node_path *node_path, uint32_t hint);
