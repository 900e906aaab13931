/* What is known of one perf recording while it is read. The parts of the reader share this state, and
 * dispatch.c calls them. Everything in this folder and below runs on the loader thread, except the building
 * of stacks: see samples/pipeline.h. */
#pragma once

#include "base/architecture.h"
#include "import/import.h"
#include "import/perf/attributes.h"
#include "import/perf/format.h"
#include "import/perf/machine/code_objects.h"
#include "import/perf/machine/tasks.h"
#include "import/perf/waits/activity.h"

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
    GBytes *tracing_data;      /* the formats of its tracepoints, or NULL */
    bool prefers_wall_time;    /* `record --wall` made it */
    uint32_t online_cpus;      /* or 0 */
    uint64_t first_time;       /* the header's span of time, or 0 */
    uint64_t last_time;
    struct key_map recorded_threads; /* the tids that perf attached to, if it says */
    bool is_machine_wide;            /* it says that it attached to all */
    GHashTable *tracepoints;         /* struct tracepoint by id, once the events are declared; or NULL */
    const struct attribute *clock;   /* the first with ROLE_CLOCK, or NULL */

    struct tasks tasks;
    struct code_objects objects;
    struct address_space kernel_space; /* modules and BPF programs; the rest is `kernel` */
    struct code_object *kernel;
    struct code_object *guest_kernel;
    struct code_object *nowhere;

    /* These belong to samples/. */
    struct drafts *drafts;
    struct pipeline *pipeline;
    struct stack_tools *stack_tools; /* the loader thread's */
    frame_id *frames;                /* of the sample in hand */
    GHashTable *deferred;            /* samples that wait for their user stacks, by cookie */
    struct tuple_table counters;     /* last values, for group reads */
    bool defers_chains;              /* a record has brought one */
    struct sample_labels *labels;
    struct tuple_table *system_calls; /* or NULL */
    uint32_t longest_chain_met; /* in addresses, of all records so far, even those that wait for their turn */
    uint32_t longest_chain;     /* the same, as of the sample in hand */
    uint32_t longest_lbr;       /* in calls */

    struct waits *waits; /* NULL without switch records */
    struct activity activity;
    bool has_idle_samples;

    uint64_t samples;
    uint64_t lost_records;
    uint64_t lost_samples;
    uint64_t unreadable_records;
};

void recording_init(struct recording *recording, const struct importer *importer, bool swap);
void recording_deinit(struct recording *recording);

/* Whether a thread that was there at the start was recorded. perf also names the first thread of a process of
 * which it records only another. */
bool recording_has_thread(const struct recording *recording, int32_t tid);
/* Whether it has the switches of all threads, but only on some CPUs. */
bool recording_lacks_cpus(const struct recording *recording);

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
