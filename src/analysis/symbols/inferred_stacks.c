#include "analysis/symbols/inferred_stacks.h"

#include <string.h>

struct inferred_stacks *inferred_stacks_new(struct sample_store *store)
{
    struct inferred_stacks *inferred = g_new0(struct inferred_stacks, 1);
    refcount_init(&inferred->refcount);
    inferred->store = sample_store_retain(store);
    column_init(&inferred->numbers, sizeof(uint32_t));
    column_init(&inferred->stacks, sizeof(const struct sequence *));
    return inferred;
}

struct inferred_stacks *inferred_stacks_retain(struct inferred_stacks *inferred,
                                               const struct sample_store *store)
{
    if (!inferred || inferred->store != store)
        return NULL;
    refcount_retain(&inferred->refcount);
    return inferred;
}

void inferred_stacks_release(struct inferred_stacks *inferred)
{
    if (!inferred || !refcount_release(&inferred->refcount))
        return;
    sample_store_release(inferred->store);
    column_deinit(&inferred->numbers);
    column_deinit(&inferred->stacks);
    arena_deinit(&inferred->storage);
    g_free(inferred);
}

void inferred_stacks_add(struct inferred_stacks *inferred, stack_id stack, const frame_id *frames,
                         uint32_t depth)
{
    struct sequence *copy =
        arena_alloc(&inferred->storage, sizeof *copy + depth * sizeof *frames, _Alignof(struct sequence));
    copy->length = depth;
    memcpy(copy->values, frames, depth * sizeof *frames);
    inferred_stacks_adopt(inferred, stack, copy);
}

void inferred_stacks_adopt(struct inferred_stacks *inferred, stack_id stack, const struct sequence *frames)
{
    *(const struct sequence **)column_push(&inferred->stacks) = frames;
    *(uint32_t *)column_reach(&inferred->numbers, stack.index) = inferred->stacks.count;
}

const struct sequence **inferred_stacks_list(const struct inferred_stacks *inferred,
                                             const struct snapshot *snapshot)
{
    const struct sequence **stacks = g_new(const struct sequence *, snapshot->stack_count);
    for (stack_id id = {0}; id.index < snapshot->stack_count; id.index++)
        stacks[id.index] = inferred ? inferred_stacks_get(inferred, id) : store_stack(snapshot->store, id);
    return stacks;
}
