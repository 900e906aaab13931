/* Keeps recent selections and trees, so that going back to a view or undoing a filter costs no pass over the
 * samples. Its memory is bounded, and what new data has outdated goes first. Analysis thread. */
#pragma once

#include "analysis/tree/tree.h"
#include "session/workspace.h"

struct cached_tree {
    struct tree *tree;
    struct selection *selection;          /* shared by all trees of one scope */
    const struct filter *emptying_filter; /* of the selection, or NULL; slow to find */
    bool needs_details;
    uint64_t naming_version; /* these two are of the symbols, when the selection was made */
    uint64_t detail_version;
    uint64_t last_use; /* 0 if it was only made ahead of the user */
};

struct tree_cache {
    struct workspace *workspace;
    GPtrArray *entries;
    uint64_t clock;
};

void tree_cache_init(struct tree_cache *cache, struct workspace *workspace);
void tree_cache_deinit(struct tree_cache *cache);

enum tree_use {
    USE_ANY, /* data that has come since the last tree was made may be missing */
    USE_FRESH,
    USE_AHEAD, /* fresh too, for a query that the user may ask next; only if there is room */
};

/* Finds or makes the tree, which then looks at `cancel`. It lasts until the next trim. NULL if it was
 * cancelled, or if the query's event is not there yet. */
const struct cached_tree *tree_cache_get(struct tree_cache *cache, const struct query *query,
                                         enum tree_use use, const atomic_bool *cancel);
/* Frees what is outdated or over the budget, but never `in_use`. */
void tree_cache_trim(struct tree_cache *cache, const struct tree *in_use);
