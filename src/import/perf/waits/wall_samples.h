/* Makes the samples of wall-time, wait-time and latency from the intervals of a thread's life. The time that
 * a thread runs belongs to its next clock sample, so its intervals are held until that comes. Loader thread.
 */
#pragma once

#include "base/containers/key_map.h"
#include "profile/builder.h"

/* A recorded stack in the store that `struct wall_samples` refers to. */
struct held_stack {
    stack_id id;
    bool is_known;
    uint8_t truncation;
};

/* A stretch of time in which a thread stayed in one state. */
struct interval {
    uint64_t start;
    uint64_t length;
    struct held_stack stack; /* where it waited */
    label_set_id labels;
    int16_t cpu;
    uint8_t state;
};

/* What is held for one thread. Zero-initialize it. */
struct interval_queue {
    struct context thread; /* its name and ids */
    struct interval *intervals;
    uint32_t count;
    uint32_t capacity;
    uint64_t running;        /* the length of the running intervals among them */
    double latency;          /* of those */
    uint64_t since_sample;   /* running time that has been given to `last_sample` after it */
    uint64_t unspent_period; /* what the samples so far stand for, beyond the time that they were given */
    struct held_stack last_sample;
};

struct wall_samples {
    struct builder *builder;
    struct sample_store *store; /* the builder's when it was last looked at; stack ids are in it */
    event_id wall_time;
    event_id wait_time;
    event_id latency;
    uint64_t clock_period; /* nanoseconds of running time between samples, or 0 */
    bool clock_is_partial; /* it does not sample the kernel, or only the kernel */
    struct key_map stacks_with_leaf;
    uint64_t totals[STATE_COUNT];
    uint64_t unsampled; /* of the running time, what has no stack */
    GError *error;      /* the first failure, after which nothing is added */
};

/* Declares the three events. */
void wall_samples_init(struct wall_samples *samples, struct builder *builder);
void wall_samples_deinit(struct wall_samples *samples);

/* A thread's intervals come in order. `latency` is a running interval's. */
void wall_samples_queue(struct wall_samples *samples, struct interval_queue *queue,
                        const struct interval *interval, double latency);
/* Adds the queue's samples, and gives its running time to a clock sample's stack. */
void wall_samples_take_clock(struct wall_samples *samples, struct interval_queue *queue,
                             struct held_stack stack);
/* Adds the queue's samples when no clock sample is to come. */
void wall_samples_flush(struct wall_samples *samples, struct interval_queue *queue);

/* Adds a sample whose stack is in the builder's present store, and fills in its depth. */
void wall_samples_add(struct wall_samples *samples, struct new_sample *sample, stack_id stack);

/* A live profile gets a new store each time that it decays. Then each held stack must be moved, and last the
 * samples must follow. */
stack_id wall_samples_move_stack(const struct wall_samples *samples, stack_id stack);
void wall_samples_move_held(const struct wall_samples *samples, struct held_stack *stack);
void wall_samples_move_queue(const struct wall_samples *samples, struct interval_queue *queue);
void wall_samples_follow_store(struct wall_samples *samples);
