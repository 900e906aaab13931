/* The filters that look at a stack's frames. Both functions may set the selection's failure, and leave it
 * half done if they are cancelled. Analysis thread. */
#pragma once

#include "analysis/selection/selection.h"

/* Drops the stacks that the scope's filters refuse. They are judged as recorded, with no frame hidden. */
void selection_filter_stacks(struct selection *selection, uint32_t first_filter, const atomic_bool *cancel);
/* Notes which functions the filters hide, and drops the stacks of which nothing is left. */
void selection_hide_functions(struct selection *selection, const atomic_bool *cancel);
