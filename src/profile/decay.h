/* Ageing for a live profile. Loader thread. */
#pragma once

#include "profile/builder.h"

/* Each sample keeps 7/8 of its weight. After 48 rounds it has under 0.2% left and goes, with the stacks
 * and contexts that only it used. */
enum { DECAY_ROUNDS = 48 };

struct decay {
    uint32_t arrivals[DECAY_ROUNDS]; /* how many samples came in each round, oldest first */
};

void decay_samples(struct decay *decay, struct builder *builder);
void decay_forget_all(struct decay *decay, struct builder *builder);
