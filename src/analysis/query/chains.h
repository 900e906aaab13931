/* Whole call chains with their weights: stacks that look the same through a stack view are one chain. Analyst
 * thread. */
#pragma once

#include "analysis/query/stack_view.h"

struct chains {
    struct sequence_table keys; /* each chain's stack view keys, in the order of the walk */
    struct tally (*weights)[SIDES];
    uint32_t *chain_of_cursor;
    site_id *site_of_key; /* an example, to describe the key by */
};

/* Each chain starts at its cursor's position. */
void chains_init(struct chains *chains, const struct selection *selection,
                 const struct stack_view *stack_view, enum direction direction,
                 const struct stack_cursor *cursors, uint32_t count);
void chains_deinit(struct chains *chains);

/* A tally for each of the selection's series. */
static inline const struct tally *chains_weights(const struct chains *chains, uint32_t chain)
{
    return chains->weights[chain];
}

/* Every stack at its first position. The caller frees them with bulk_free. */
struct stack_cursor *cursors_at_start(const struct selection *selection, const struct stack_view *stack_view,
                                      enum direction direction, uint32_t *count);
