/* The threads and the modules of a loaded profile, busiest first, over all its events. */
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

GArray *inventory_threads(const struct snapshot *snapshot);
/* Reads files. */
GArray *inventory_modules(struct workspace *workspace);
