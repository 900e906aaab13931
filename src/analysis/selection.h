/* The samples that a scope keeps, summed by stack. Analyst thread. */
#pragma once

#include "analysis/figures.h"
#include "analysis/query.h"
#include "base/team.h"

#include <stdatomic.h>

struct entry {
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
    struct catalog *catalog;
    struct scope scope;
    event_id event;
    bool is_history;
    struct scale scale;
    struct tally unfiltered[SIDES];
    struct team team; /* for loops over its entries */

    struct entry *entries;
    uint32_t entry_count;
    struct tuple_table groups;
    GByteArray *hidden; /* by function; NULL when no filter hides any */
};

static inline bool is_cancelled(const atomic_bool *cancel)
{
    return cancel && atomic_load_explicit(cancel, memory_order_relaxed);
}

/* The catalog must name every frame of the snapshot. NULL if `cancel`, which may be NULL, is set meanwhile.
 */
struct selection *selection_new(struct snapshot *snapshot, struct catalog *catalog, const struct scope *scope,
                                event_id event, struct team team, const atomic_bool *cancel);
void selection_free(struct selection *selection);

/* Moves spans of entries that lie further on to the end of those that are counted. */
void selection_append_entries(struct selection *selection, const struct span *spans, unsigned count);

/* Must be called after the catalog has gained functions. */
void selection_follow_catalog(struct selection *selection);

/* Calls `visit` for each sample that the selection holds, with its weight in the scale's decimals. */
void selection_visit_samples(const struct selection *selection,
                             void (*visit)(void *data, const struct sample *sample,
                                           const struct context *context, uint64_t weight),
                             void *data);

/* For an empty selection: the first filter after which nothing is left, or NULL. */
const struct filter *selection_find_emptier(const struct selection *selection);

static inline struct tally entry_tally(const struct entry *entry)
{
    return (struct tally){entry->samples, entry->weight};
}
