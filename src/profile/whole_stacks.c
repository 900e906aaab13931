#include "profile/whole_stacks.h"

#include <string.h>

struct sample_store *builder_settled_store(struct builder *builder)
{
    sequence_queue_flush(builder->new_stacks);
    return builder->store;
}

static const struct sequence *copy_stack(struct sample_store *store, const uint32_t *frames, uint32_t depth)
{
    struct sequence *copy =
        arena_alloc(&store->stacks.storage, sizeof *copy + depth * sizeof *frames, _Alignof(struct sequence));
    copy->length = depth;
    memcpy(copy->values, frames, depth * sizeof *frames);
    return copy;
}

void store_append_whole_stack(struct sample_store *store, const uint32_t *recorded, uint32_t recorded_depth,
                              const uint32_t *whole, uint32_t whole_depth)
{
    const struct sequence *stack = copy_stack(store, recorded, recorded_depth);
    *(const struct sequence **)column_reach(&store->whole_stacks, sequence_table_count(&store->stacks)) =
        whole_depth == recorded_depth ? stack : copy_stack(store, whole, whole_depth);
    *(const struct sequence **)column_push(&store->stacks.sequences) = stack;
}
