/* Whole call chains with their weights. Stacks that look the same through a stack view are one chain.
 * Analysis thread. */
#pragma once

#include "analysis/selection/stack_view.h"

struct chains {
    struct sequence_table keys; /* each chain's stack view keys, in the order of the walk */
    uint32_t series_count;
    struct tally *weights;
    uint32_t *chain_of_cursor;
    site_id *site_of_key; /* an example, to describe the key by */
};

/* Each chain starts at its cursor's position. It stops early and returns false if `cancel` is set; deinit it
 * even then. */
bool chains_try_init(struct chains *chains, const struct selection *selection,
                     const struct stack_view *stack_view, enum direction direction,
                     const struct stack_cursor *cursors, uint32_t count, const atomic_bool *cancel);
void chains_deinit(struct chains *chains);

/* A tally for each of the selection's series. */
static inline const struct tally *chains_weights(const struct chains *chains, uint32_t chain)
{
    return &chains->weights[(size_t)chain * chains->series_count];
}

/* Every stack at its first position. The caller frees them with bulk_free. */
struct stack_cursor *cursors_at_start(const struct selection *selection, const struct stack_view *stack_view,
                                      enum direction direction, uint32_t *count);
