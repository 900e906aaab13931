/* The threads, labels and modules of a loaded profile, busiest first. Analysis
 * thread. */
#pragma once

#include "session/workspace.h"

struct thread_entry {
    uint32_t input;
    int32_t tid;
    int32_t pid;
    const char *comm; /* its last, or NULL */
    uint64_t samples;
};

struct module_entry {
    const struct code_source *source;
    uint64_t samples; /* that end in it */
    struct binary_status status;
};

struct value_entry {
    uint64_t samples; /* of the event that has most */
    event_id last_event;
    uint64_t last_samples;
    char text[];
};

struct label_entry {
    char *key;
    GPtrArray *values; /* struct value_entry */
    GHashTable *value_of_text;
};

/* Of struct label_entry, in the order of their keys. */
GPtrArray *inventory_labels(const struct snapshot *snapshot);
GArray *inventory_threads(const struct snapshot *snapshot);
/* Reads files. */
GArray *inventory_modules(struct workspace *workspace);
