/* Stacks that come with their inferred frames, as those of a saved profile do. The loader thread appends, and
 * other threads read what a snapshot counts. */
#pragma once

#include "profile/builder.h"

/* The builder's store, once the stacks that it has queued are in it. */
struct sample_store *builder_settled_store(struct builder *builder);

/* Adds `recorded` under the next id, without looking for an equal stack. `whole` is the same with the frames
 * that were inferred. */
void store_append_whole_stack(struct sample_store *store, const uint32_t *recorded, uint32_t recorded_depth,
                              const uint32_t *whole, uint32_t whole_depth);

/* NULL for a stack whose missing frames are still to be inferred. */
static inline const struct sequence *snapshot_whole_stack(const struct snapshot *snapshot, stack_id stack)
{
    return stack.index < snapshot->whole_stack_count
               ? *(const struct sequence **)column_at(&snapshot->store->whole_stacks, stack.index)
               : NULL;
}
