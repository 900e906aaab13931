/* The stacks of one sample store that have gained inferred frames. Most stacks gain none, and are not copied.
 * The frame inferrer fills it in, on the analysis thread. The frames that it returns never change, and last
 * as long as it is retained. */
#pragma once

#include "profile/snapshot.h"

struct inferred_stacks {
    struct refcount refcount;
    struct sample_store *store;
    struct column numbers; /* uint32_t by stack id: 0, or one more than an index into `stacks` */
    struct column stacks;  /* const struct sequence * */
    struct arena storage;
};

struct inferred_stacks *inferred_stacks_new(struct sample_store *store);
/* Returns NULL if `inferred` is NULL or is for another store, as after a live profile has decayed. */
struct inferred_stacks *inferred_stacks_retain(struct inferred_stacks *inferred,
                                               const struct sample_store *store);
/* Takes NULL too. Any thread. */
void inferred_stacks_release(struct inferred_stacks *inferred);

void inferred_stacks_add(struct inferred_stacks *inferred, stack_id stack, const frame_id *frames,
                         uint32_t depth);

/* The same for frames that last as long as the store. */
void inferred_stacks_adopt(struct inferred_stacks *inferred, stack_id stack, const struct sequence *frames);

/* What inferred_stacks_get gives for each stack, for another thread. `inferred` may be NULL. The caller frees
 * the array. */
const struct sequence **inferred_stacks_list(const struct inferred_stacks *inferred,
                                             const struct snapshot *snapshot);

/* Like store_stack, with the frames that have been inferred so far. Not for a branch history. */
static inline const struct sequence *inferred_stacks_get(const struct inferred_stacks *inferred,
                                                         stack_id stack)
{
    const uint32_t number =
        stack.index < inferred->numbers.count ? *(uint32_t *)column_at(&inferred->numbers, stack.index) : 0;
    return number ? *(const struct sequence **)column_at(&inferred->stacks, number - 1)
                  : store_stack(inferred->store, stack);
}
