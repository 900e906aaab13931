#include "profile/decay.h"

#include <string.h>

/* Small weights get decimals, as taking an eighth off a small whole number would change nothing. */
enum { SMALL_WEIGHT = 1000, SMALL_WEIGHT_DECIMALS = 3 };

static void add_decayed(struct builder *builder, const struct sample_store *old, const struct sample *sample)
{
    const struct sequence *stack = store_stack(old, sample->stack);
    struct new_sample decayed = {
        .context = *store_context(old, sample->context),
        .time = sample->time,
        .weight = sample->weight,
        .frames = (const frame_id *)stack->values,
    };
    decayed.depth = decayed.context.flags & CONTEXT_HISTORY ? stack->length / 2 : stack->length;
    if (decayed.context.decimals == 0 && decayed.weight < SMALL_WEIGHT) {
        decayed.context.decimals = SMALL_WEIGHT_DECIMALS;
        decayed.weight *= power_of_ten(SMALL_WEIGHT_DECIMALS);
    }
    decayed.weight -= decayed.weight / 8;
    builder_add_sample(builder, &decayed, NULL);
}

void decay_samples(struct decay *decay, struct builder *builder)
{
    struct sample_store *old = builder_take_samples(builder);
    uint32_t newest = old->samples.count;
    for (int round = 0; round < DECAY_ROUNDS; round++)
        newest -= decay->arrivals[round];
    const uint32_t expired = decay->arrivals[0];
    memmove(decay->arrivals, decay->arrivals + 1, sizeof decay->arrivals - sizeof decay->arrivals[0]);
    decay->arrivals[DECAY_ROUNDS - 1] = newest;
    for (uint32_t round = 0, end = 0; round < DECAY_ROUNDS; round++)
        builder->store->decayed_ends[DECAY_ROUNDS - 1 - round] = end += decay->arrivals[round];

    /* A checkpoint could publish a snapshot of the store while it is only half filled. */
    bool (*const checkpoint)(void *, struct builder *) = builder->checkpoint;
    builder->checkpoint = NULL;
    for (uint32_t i = expired; i < old->samples.count; i++)
        add_decayed(builder, old, store_sample(old, i));
    builder->checkpoint = checkpoint;
    builder_input(builder)->has_decayed = true;
    sample_store_release(old);
}

void decay_forget_all(struct decay *decay, struct builder *builder)
{
    *decay = (struct decay){0};
    sample_store_release(builder_take_samples(builder));
}
