/* A profile as far as it was loaded at one moment. Immutable, reference-counted, and readable from any
 * thread. */
#pragma once

#include "profile/labels.h"
#include "profile/samples.h"

enum weight_unit { UNIT_COUNT, UNIT_NANOSECONDS, UNIT_BYTES };

enum side { SIDE_NEW, SIDE_BASE, SIDES };

struct tally {
    uint64_t samples;
    uint64_t weight;
};

struct branch_totals {
    uint64_t taken;
    uint64_t mispredicted;
    uint64_t aborted;
    uint64_t cycles;
};

struct event {
    const char *name;
    const char *other_name; /* how another input of a comparison spells it, or NULL */
    const char *unit_name;  /* as pprof spells it: "count", "nanoseconds", "bytes" or another */
    enum weight_unit unit;
    uint16_t decimals; /* of its totals: the most that any of its samples has */
    bool has_branches;
    bool has_history;
    bool has_callers;
    bool is_presummed; /* a weight is a number of samples, which another tool added up */
    bool is_derived;   /* worked out from recorded events */
    bool is_in_sum;    /* its samples also count as those of `sum_event` */
    event_id sum_event;
    const char
        *unusable_reason; /* why it cannot be shown, as a clause, or NULL; only its totals' weights hold */
    uint32_t claimed_by;  /* one more than the last input that declared it */
    uint64_t sample_interval; /* nanoseconds that a sample stands for, if its weight is no time; else 0 */
    struct tally totals[SIDES];
    struct branch_totals branches;
};

struct input {
    const char *name;
    const char *format;
    enum side side;
    bool has_decayed;    /* its weights are less than what was recorded */
    uint64_t first_time; /* both 0 when samples have no time */
    uint64_t last_time;
    uint64_t run_time;  /* nanoseconds from its first record of any kind to its last; 0 if unknown */
    uint64_t busy_time; /* an estimate of the processor time that it covers, in nanoseconds; 0 if unknown */
};

/* Either a fact from an input's header, or a fault that kept it from being read in full. */
struct remark {
    uint32_t input;
    const char *label; /* of a fault: its note kind */
    const char *text;
};

/* Strings are in the profile's pool. */
struct summary {
    GArray *inputs;     /* struct input */
    GArray *events;     /* struct event */
    GArray *facts;      /* struct remark */
    GArray *faults;     /* struct remark */
    GArray *label_keys; /* const char *, in the order in which they were declared */
    bool has_default_event;
    event_id default_event;
    bool is_differential; /* the default event is to be compared with `base_event` */
    event_id base_event;
    double progress; /* of the last input, from 0 to 1; negative when its size is not known */
};

struct snapshot {
    struct refcount refcount;
    const struct profile *profile;
    const struct label_table *labels;
    struct sample_store *store;
    uint32_t module_count;
    uint32_t frame_count;
    uint32_t stack_count;
    uint32_t whole_stack_count;
    uint32_t context_count;
    uint32_t sample_count;
    struct summary summary;
};

void summary_init(struct summary *summary);
void summary_deinit(struct summary *summary);

/* For the thread that appends to the profile. */
struct snapshot *snapshot_new(const struct profile *profile, const struct label_table *labels,
                              struct sample_store *store, const struct summary *summary);
struct snapshot *snapshot_retain(struct snapshot *snapshot);
/* Takes NULL too. */
void snapshot_release(struct snapshot *snapshot);

static inline struct event *summary_event(const struct summary *summary, event_id event)
{
    return &g_array_index(summary->events, struct event, event.index);
}

/* Whether the samples that are stored under `recorded` belong to `event`. */
static inline bool summary_event_includes(const struct summary *summary, event_id event, event_id recorded)
{
    const struct event *part = summary_event(summary, recorded);
    return recorded.index == event.index || (part->is_in_sum && part->sum_event.index == event.index);
}

static inline struct input *summary_input(const struct summary *summary, uint32_t input)
{
    return &g_array_index(summary->inputs, struct input, input);
}

/* Nanoseconds from first to last sample of the longest input. */
uint64_t summary_duration(const struct summary *summary);
bool summary_has_samples(const struct summary *summary, enum side side);

static inline void tally_add(struct tally *sum, struct tally part)
{
    sum->samples += part.samples;
    sum->weight += part.weight;
}
