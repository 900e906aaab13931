/* The one way in which readers add to a profile. It belongs to the loader thread. */
#pragma once

#include "base/error.h"
#include "base/threads/sequence_queue.h"
#include "profile/snapshot.h"

enum { RECENT_CONTEXT_BITS = 8 };

struct builder {
    struct profile profile;
    struct label_table labels;
    struct sample_store *store;
    struct summary summary;

    /* Called every so many samples. It may take a snapshot or decay the samples; false stops loading. */
    bool (*checkpoint)(void *listener, struct builder *builder);
    void *listener;

    GHashTable *events_by_name; /* to the events that share a name and a unit */
    bool has_base_input;
    GHashTable *label_keys;            /* the set of those in the summary */
    struct sequence_queue *new_stacks; /* NULL after builder_finish */
    uint32_t samples_since_checkpoint;
    struct recent_context {
        struct context context;
        uint32_t id_plus_one;
    } recent_contexts[1 << RECENT_CONTEXT_BITS];
};

struct new_sample {
    struct context context; /* its input is filled in, and CONTEXT_BASE if that input is a base */
    uint64_t time;
    uint64_t weight;
    const frame_id *frames; /* leaf first; with CONTEXT_HISTORY, `depth` branch marks follow */
    uint32_t depth;
};

void builder_init(struct builder *builder);
void builder_deinit(struct builder *builder);
/* After the last sample: frees what only adding more would need. */
void builder_finish(struct builder *builder);
struct snapshot *builder_snapshot(struct builder *builder);

/* What follows belongs to this input. */
void builder_begin_input(struct builder *builder, const char *name, enum side side);
uint32_t builder_input_index(const struct builder *builder);
struct input *builder_input(const struct builder *builder);
void builder_set_format(struct builder *builder, const char *format);
void builder_add_fact(struct builder *builder, const char *label, const char *text);
/* Replaces the input's earlier fault of that kind. */
void builder_set_fault(struct builder *builder, const char *kind, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* An event of an earlier input with the same name and unit, else a new one. In a comparison, names may differ
 * in how the event was sampled. */
event_id builder_declare_event(struct builder *builder, const char *name, const char *unit_name);
event_id builder_declare_derived_event(struct builder *builder, const char *name, const char *unit_name);
/* A derived event that has all the samples of its parts, and none of its own. The parts share a unit, and
 * each is in one sum at most. Declare it before adding their samples. */
event_id builder_declare_sum_event(struct builder *builder, const char *name, const event_id *parts,
                                   uint32_t count);
void builder_set_default_event(struct builder *builder, event_id event);
/* The first reason stays. */
void builder_set_unusable(struct builder *builder, event_id id, const char *reason);

/* For a reader whose input has summed samples. A count past the limit is cut, and becomes a fault. */
void builder_set_sample_count(struct builder *builder, struct context *context, uint64_t count);

/* Declares the keys of the set's labels, but not those in its payload. */
label_set_id builder_add_labels(struct builder *builder, const struct new_label_set *set);
void builder_declare_label_key(struct builder *builder, const char *key);

/* Fails past a limit, and when the checkpoint says to stop. */
bool builder_add_sample(struct builder *builder, const struct new_sample *sample, GError **error);
/* For samples that repeat one another's stacks. A stack's id holds for as long as `store` stays the same.
 * Neither function reaches a checkpoint, and the second reads the sample's depth but not its frames. */
stack_id builder_intern_stack(struct builder *builder, const frame_id *frames, uint32_t depth);
bool builder_add_sample_of_stack(struct builder *builder, const struct new_sample *sample, stack_id stack,
                                 GError **error);
bool builder_checkpoint(struct builder *builder, GError **error);
bool error_set_too_deep(GError **error);

/* Starts again with no samples, and returns the old store, which the caller releases. */
struct sample_store *builder_take_samples(struct builder *builder);
