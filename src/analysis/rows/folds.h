/* Which nodes are open and expanded, by path, so that it outlasts any tree. A plain value: whoever hands it
 * to another thread copies it. */
#pragma once

#include "analysis/tree/node_path.h"
#include "base/containers/key_map.h"

#include <glib.h>
#include <stdbool.h>

enum fold {
    FOLD_INHERITED, /* as the nearest ancestor with one of the last two says; else closed */
    FOLD_CLOSED,
    FOLD_OPEN,
    FOLD_OPEN_ALL,     /* with all below it */
    FOLD_OPEN_HOTTEST, /* with its hottest path */
};

/* Beside those of enum expansion. */
enum { FOLD_SHOWS_ALL = 1 << 2 };

struct fold_state {
    enum fold fold;
    unsigned flags;
    uint32_t age; /* a later choice, here or above, overrides an earlier one */
};

struct folds {
    struct key_map states;
    uint32_t clock; /* changes with every change */
    bool has_expansions;
};

void folds_deinit(struct folds *folds);
void folds_copy(struct folds *to, const struct folds *from);
bool folds_equal(const struct folds *left, const struct folds *right);

struct fold_state folds_get(const struct folds *folds, uint64_t path);
void folds_set(struct folds *folds, uint64_t path, enum fold fold);
void folds_set_flags(struct folds *folds, uint64_t path, unsigned flags);
/* Forgets what was open, but not what was expanded, and gives the root this fold. */
void folds_reset(struct folds *folds, enum fold fold);

/* Opens all that leads to the end of the node path. */
void folds_reveal(struct folds *folds, const struct node_path *node_path);
