/* The samples that a scope keeps, summed by stack. Analysis thread. */
#pragma once

#include "analysis/query/query.h"
#include "analysis/symbols/frame_symbols.h"
#include "base/threads/cancel.h"
#include "base/threads/parallel_for.h"

/* The sum of the samples that have one stack, one series and one group. It is kept to 32 bytes, because every
 * query reads all of them. */
struct weighted_stack {
    const frame_id *frames; /* leaf first; in a branch history, as many marks follow */
    uint64_t weight;
    uint64_t samples : 40;
    uint64_t series : 7;
    uint64_t depth : 17;
    uint32_t group;
    stack_id id;
};

/* A part of a stored sample, reached by following wake-ups. */
struct followed_sample {
    struct sample sample; /* its weight is its length times the waiters */
    uint32_t waiters;
};

struct selection {
    struct snapshot *snapshot;
    struct frame_symbols *symbols;
    struct inferred_stacks *inferred; /* or NULL */
    struct scope scope;
    event_id event;
    bool is_history;
    struct scale scale;
    struct tally unfiltered[SIDES];
    struct parallelism parallelism; /* for loops over its stacks */

    /* If the scope follows wake-ups, these are summed in place of the snapshot's samples; see wakers.h. */
    GArray *followed;        /* struct followed_sample; or NULL */
    event_id followed_event; /* that of their contexts */
    uint32_t
        spent_filters; /* a bit for each filter of the scope that chose them, and so is not applied to them */

    struct weighted_stack *stacks;
    uint32_t stack_count;
    /* A group is one combination of values of the sort keys that do not depend on a place in the stack. */
    struct sort_keys group_keys;
    struct tuple_table groups; /* arrays of struct key_value, one for each of those keys */
    GByteArray *hidden;        /* by function; NULL when no filter hides any */
    GByteArray *not_mine; /* those, and all that are not the user's; NULL unless the scope tells my code */
    struct my_code *my_code;

    /* For the user. Both last as long as the frame symbols. */
    const char *warning; /* about a filter or a key that can have no effect; or NULL */
    const char *failure; /* why a filter could not be applied, which leaves the selection empty; or NULL */
};

/* `symbols` must name every frame of the snapshot. Returns NULL if `cancel`, which may be NULL, is set
 * meanwhile. */
struct selection *selection_new(struct snapshot *snapshot, struct frame_symbols *symbols,
                                const struct scope *scope, event_id event, struct parallelism parallelism,
                                const atomic_bool *cancel);
/* Whether the scope only adds filters on stacks to the selection's, so that its sums will do for a start. */
bool selection_can_narrow_to(const struct selection *selection, const struct scope *scope);
/* Equal to what selection_new makes from the snapshot and the symbols of `other`, but it takes over as much
 * of the work of `other` as it can. The symbols must name the frames as they did when `other` was made. */
struct selection *selection_new_like(const struct selection *other, const struct scope *scope, event_id event,
                                     const atomic_bool *cancel);
void selection_free(struct selection *selection);

/* Decides which new functions are hidden. Call it whenever `symbols` may have gained some. */
void selection_follow_symbols(struct selection *selection);

/* For an empty selection: the first filter after which nothing is left; or NULL, also if it is cancelled. */

const struct filter *selection_seek_emptying_filter(const struct selection *selection,
                                                    const atomic_bool *cancel);

/* One sample of the chosen event, on the new side of a comparison. */
struct selected_sample {
    uint32_t index; /* in the store */
    const struct sample *sample;
    const struct context *context;
    const struct weighted_stack *stack; /* one that has the frames to show for it */
    struct tally tally; /* in the scale's decimals, and only what a time filter keeps of a wait */
};

/* Calls `visit` for each of them, in the order in which they were stored. False if it was cancelled. */
bool selection_each_sample(const struct selection *selection,
                           void (*visit)(void *data, const struct selected_sample *sample), void *data,
                           const atomic_bool *cancel);

static inline struct tally stack_tally(const struct weighted_stack *stack)
{
    return (struct tally){stack->samples, stack->weight};
}

/* The samples that the selection chooses from. */
static inline uint32_t selection_source_count(const struct selection *selection)
{
    return selection->followed ? selection->followed->len : selection->snapshot->sample_count;
}

static inline const struct sample *selection_source_sample(const struct selection *selection, uint32_t index)
{
    return G_UNLIKELY(selection->followed)
               ? &g_array_index(selection->followed, struct followed_sample, index).sample
               : store_sample(selection->snapshot->store, index);
}

static inline bool selection_applies_filter(const struct selection *selection, uint32_t index)
{
    return !(selection->spent_filters >> index & 1);
}

/* NULL also for followed samples, which have been cut to the time already. */
static inline const struct filter *selection_time_filter(const struct selection *selection)
{
    return selection->followed ? NULL : scope_find_filter(&selection->scope, FILTER_TIME);
}
