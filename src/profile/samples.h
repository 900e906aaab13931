/* The samples, with their interned stacks and contexts. The loader thread appends, and other threads read
 * what a snapshot counts. A store is reference-counted, because a live profile replaces it each time that it
 * decays. */
#pragma once

#include "base/containers/interned_key.h"
#include "base/threads/refcount.h"
#include "profile/profile.h"
#include "profile/sample_states.h"

enum { UNKNOWN_NUMBER = -1, MAX_WEIGHT_DECIMALS = 9 };

/* In a live profile each sample keeps 7/8 of its weight in a round. After this many it has under 0.2% left.
 */
enum { DECAY_ROUNDS = 48 };

enum context_flag {
    CONTEXT_BASE = 1 << 0,           /* from the profile that is compared against */
    CONTEXT_HISTORY = 1 << 1,        /* a second form of the sample before it: its branch history */
    CONTEXT_FRAME_POINTERS = 1 << 2, /* the kernel walked the user stack */
    CONTEXT_DURATION = 1 << 3,       /* the weight is also how long the sample lasts from its time on */
};

BEGIN_INTERNED_KEY
/* What many samples have in common. */
struct context {
    const char *comm; /* in the profile's pool, or NULL */
    int32_t pid;      /* these three may be UNKNOWN_NUMBER */
    int32_t tid;
    int32_t cpu;
    event_id event;
    uint32_t input;
    uint8_t decimals; /* weights are in units of ten to the minus this */
    uint8_t flags;
    uint8_t truncation; /* enum truncation */
    uint8_t state;      /* enum thread_state */
    label_set_id labels;
    uint32_t extra_samples; /* one less than the number of samples that a stored sample stands for */
};
END_INTERNED_KEY

/* More than 1 where the input has already summed samples, as pprof does. */
static inline uint64_t context_sample_count(const struct context *context)
{
    return (uint64_t)context->extra_samples + 1;
}

#define ANONYMOUS_CONTEXT                                                                                    \
    ((struct context){.pid = UNKNOWN_NUMBER, .tid = UNKNOWN_NUMBER, .cpu = UNKNOWN_NUMBER})

struct sample {
    uint64_t time; /* nanoseconds, or 0 */
    uint64_t weight;
    stack_id stack;
    context_id context;
};

struct sample_store {
    struct refcount refcount;
    /* Frame ids, leaf first, never none. In a branch history, as many branch marks follow them. */
    struct sequence_table stacks;
    struct column whole_stacks; /* see whole_stacks.h */
    struct tuple_table contexts;
    struct column samples;
    uint32_t
        decayed_ends[DECAY_ROUNDS]; /* how many of the first samples have had more rounds than the index */
};

struct sample_store *sample_store_new(void);
struct sample_store *sample_store_retain(struct sample_store *store);
void sample_store_release(struct sample_store *store);

static inline const struct sample *store_sample(const struct sample_store *store, uint32_t index)
{
    return column_at(&store->samples, index);
}

static inline const struct context *store_context(const struct sample_store *store, context_id context)
{
    return tuple_table_at(&store->contexts, context.index);
}

static inline const struct sequence *store_stack(const struct sample_store *store, stack_id stack)
{
    return sequence_table_at(&store->stacks, stack.index);
}

/* The share of its first weight that a sample still has. */
double store_decay(const struct sample_store *store, uint32_t index);

uint64_t power_of_ten(unsigned exponent);
