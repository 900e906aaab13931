/* What is known of one perf recording while it is read. Everything in this folder runs on the loader thread.
 */
#pragma once

#include "base/architecture.h"
#include "import/import.h"
#include "import/perf/attributes.h"
#include "import/perf/caller_cache.h"
#include "import/perf/format.h"
#include "import/perf/machine/code_objects.h"
#include "import/perf/machine/tasks.h"

struct record {
    uint32_t type;
    uint16_t misc;
    struct cursor body;
};

struct recording {
    const struct importer *importer;
    struct builder *builder;
    bool swap;
    enum architecture architecture;
    bool names_architecture;
    bool is_directory_part;
    struct attribute_table attributes;
    uint32_t settled_events;
    GBytes *early_event_names; /* a pipe can give them before the events */

    struct tasks tasks;
    struct code_objects objects;
    struct address_space kernel_space; /* modules and BPF programs; the rest is `kernel` */
    struct code_object *kernel;
    struct code_object *guest_kernel;
    struct code_object *nowhere;

    struct caller_cache *callers;
    struct unwinder *unwinder;
    frame_id *frames;            /* of the sample in hand */
    GHashTable *deferred;        /* samples that wait for their user stacks, by cookie */
    struct tuple_table counters; /* last values, for group reads */

    uint64_t samples;
    uint64_t lost_records;
    uint64_t lost_samples;
    uint64_t unreadable_records;
};

void recording_init(struct recording *recording, const struct importer *importer, bool swap);
void recording_deinit(struct recording *recording);

/* Applies a record that describes the file itself, as soon as it is met. */
void recording_describe(struct recording *recording, const struct record *record);
/* Declares the events that are new, and fails if their samples cannot be told apart. */
bool recording_settle_events(struct recording *recording, GError **error);
/* Applies a record from the kernel. These must come in time order. */
bool recording_apply(struct recording *recording, const struct record *record, GError **error);
bool recording_finish(struct recording *recording, GError **error);

static inline bool recording_expect_sample(struct recording *recording, GError **error)
{
    return G_LIKELY(recording->settled_events == recording->attributes.attributes->len) ||
           recording_settle_events(recording, error);
}

/* The size was checked when the record was met, but reads as 0 once a mapped file has shrunk. */
static inline size_t record_size(const uint8_t *bytes, bool swap)
{
    const size_t size = load_u16(bytes + 6, swap);
    return MAX(size, RECORD_HEADER_SIZE);
}

static inline struct record record_at(const uint8_t *bytes, bool swap)
{
    return (struct record){load_u32(bytes, swap),
                           load_u16(bytes + 4, swap),
                           {bytes + RECORD_HEADER_SIZE, bytes + record_size(bytes, swap), .swap = swap}};
}
