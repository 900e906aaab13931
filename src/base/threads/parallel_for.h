/* Shares one loop among the cores: each thread takes a span of it, and the caller waits for them all. */
#pragma once

#include "base/threads/thread.h"

#include <stdint.h>

struct parallelism {
    unsigned size;
    uint32_t shortest_span; /* that is worth a thread */
};

struct span {
    uint32_t start;
    uint32_t end;
};

struct parallelism parallelism_of_all_cores(void);

/* Cuts 0 to `count` into spans that follow one another, and returns how many: at least one. Part 0 runs on
 * the calling thread. */
unsigned parallel_for(struct parallelism parallelism, uint32_t count,
                      void (*run)(void *data, unsigned part, struct span span), void *data);
