#include "profile/samples.h"

struct sample_store *sample_store_new(void)
{
    struct sample_store *store = g_new(struct sample_store, 1);
    refcount_init(&store->refcount);
    sequence_table_init(&store->stacks);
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
    tuple_table_deinit(&store->contexts);
    column_deinit(&store->samples);
    g_free(store);
}

uint64_t power_of_ten(unsigned exponent)
{
    uint64_t power = 1;
    while (exponent--)
        power *= 10;
    return power;
}
