/* Finds the stacks that hold any of some functions. Filters, search, the callers view and annotation all
 * start with that. Analysis thread, on all cores for a large selection. */
#pragma once

#include "analysis/selection/selection.h"

struct stack_search {
    const bool *functions; /* by function id; NULL to look for just `function` */
    function_id function;
    bool inlined_too; /* as far as inline levels are known */
    bool is_leaf_only;
    const line_id *line; /* NULL for any line of theirs */
};

/* For each of the selection's stacks, whether it holds one as it was recorded, before any frame is hidden.
 * The caller frees the array. If `cancel` is set meanwhile, some matches are missing. */
bool *selection_search_stacks(const struct selection *selection, struct stack_search search,
                              const atomic_bool *cancel);
