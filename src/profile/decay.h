/* Ageing for a live profile. Loader thread. */
#pragma once

#include "profile/builder.h"

struct decay {
    uint32_t arrivals[DECAY_ROUNDS]; /* how many samples came in each round, oldest first */
};

/* One round. A sample that has had all its rounds goes, with the stacks and contexts that only it used. */
void decay_samples(struct decay *decay, struct builder *builder);
void decay_forget_all(struct decay *decay, struct builder *builder);
