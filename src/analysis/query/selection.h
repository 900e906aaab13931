/* The samples that a scope keeps, summed by stack. Analysis thread. */
#pragma once

#include "analysis/query/frame_symbols.h"
#include "analysis/query/query.h"
#include "analysis/rows/number_text.h"
#include "base/threads/cancel.h"
#include "base/threads/parallel_for.h"

struct weighted_stack {
    const frame_id *frames; /* leaf first; in a branch history, as many marks follow */
    uint64_t weight;
    uint32_t samples;
    uint32_t depth;
    uint32_t group;
    enum side side;
};

/* The sort keys that come from a sample and not from its stack. Those not sorted by are zero. */
struct group {
    const char *comm;
    int32_t pid;
    int32_t tid;
    int32_t cpu;
    uint32_t input;
};

struct selection {
    struct snapshot *snapshot;
    struct frame_symbols *symbols;
    struct scope scope;
    event_id event;
    bool is_history;
    struct scale scale;
    struct tally unfiltered[SIDES];
    struct parallelism parallelism; /* for loops over its stacks */

    struct weighted_stack *stacks;
    uint32_t stack_count;
    struct tuple_table groups;
    GByteArray *hidden; /* by function; NULL when no filter hides any */
};

/* The frame symbols must name every frame of the snapshot. NULL if `cancel`, which may be NULL, is set
 * meanwhile.
 */
struct selection *selection_new(struct snapshot *snapshot, struct frame_symbols *symbols,
                                const struct scope *scope, event_id event, struct parallelism parallelism,
                                const atomic_bool *cancel);
void selection_free(struct selection *selection);

/* Moves spans of stacks that lie further on to the end of those that are counted. */
void selection_append_stacks(struct selection *selection, const struct span *spans, unsigned count);

/* Must be called after the frame symbols has gained functions. */
void selection_follow_symbols(struct selection *selection);

/* Calls `visit` for each sample that the selection holds, with its weight in the scale's decimals. */
void selection_visit_samples(const struct selection *selection,
                             void (*visit)(void *data, const struct sample *sample,
                                           const struct context *context, uint64_t weight),
                             void *data);

/* For an empty selection: the first filter after which nothing is left, or NULL. */
const struct filter *selection_find_emptying_filter(const struct selection *selection);

static inline struct tally stack_tally(const struct weighted_stack *stack)
{
    return (struct tally){stack->samples, stack->weight};
}
