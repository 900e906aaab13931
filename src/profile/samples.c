#include "profile/samples.h"

struct sample_store *sample_store_new(void)
{
    struct sample_store *store = g_new0(struct sample_store, 1);
    refcount_init(&store->refcount);
    sequence_table_init(&store->stacks);
    column_init(&store->whole_stacks, sizeof(const struct sequence *));
    tuple_table_init(&store->contexts, sizeof(struct context), sizeof(struct context));
    column_init(&store->samples, sizeof(struct sample));
    return store;
}

struct sample_store *sample_store_retain(struct sample_store *store)
{
    refcount_retain(&store->refcount);
    return store;
}

void sample_store_release(struct sample_store *store)
{
    if (!refcount_release(&store->refcount))
        return;
    sequence_table_deinit(&store->stacks);
    column_deinit(&store->whole_stacks);
    tuple_table_deinit(&store->contexts);
    column_deinit(&store->samples);
    g_free(store);
}

double store_decay(const struct sample_store *store, uint32_t index)
{
    double share = 1;
    for (int round = 0; round < DECAY_ROUNDS && index < store->decayed_ends[round]; round++)
        share *= 7.0 / 8;
    return share;
}

uint64_t power_of_ten(unsigned exponent)
{
    uint64_t power = 1;
    while (exponent--)
        power *= 10;
    return power;
}
