/* Finds the nodes of a tree that match, open or not, without splitting any. Analysis thread. */
#pragma once

#include "analysis/rows/folds.h"
#include "analysis/rows/row.h"
#include "analysis/tree/tree.h"

struct search_target {
    const GRegex *pattern; /* NULL to look for `function` */
    function_id function;
};

struct search;

/* Where every function is a row anyway, as in hotspots, it looks only at `rows`. NULL if the tree is
 * cancelled meanwhile. */
struct search *search_new(struct tree *tree, const struct folds *folds, const struct row *rows,
                          uint32_t row_count, struct search_target target);
void search_free(struct search *search);

/* If the expression gave up: a sentence for the user, which lasts as long as the tree's symbols. The search
 * then has no matches. Else NULL. */
const char *search_failure(const struct search *search);
bool search_is_of_rows(const struct search *search);
uint32_t search_count(const struct search *search);
/* The share of the whole that is in any match. Among hotspots that are ordered by self, that is their self.
 */
double search_percent(const struct search *search);
/* Rank 0 is the hottest. The tree, folds and rows must be as they were. */
void search_node_path(struct search *search, uint32_t rank, struct node_path *node_path);
