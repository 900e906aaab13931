/* Reads which thread a wake-up is for. A tracepoint's payload has the kernel's own ids, while perf's records
 * have those of the pid namespace that perf ran in. Loader thread. */
#pragma once

#include "base/containers/key_map.h"
#include "import/perf/labels/tracepoints.h"
#include "import/perf/sample_layout.h"

/* Zero-initialize it. */
struct wake_ups {
    const struct tracepoint_field *running_tid;
    const struct tracepoint_field *flags;
    const struct tracepoint *latest_wake_up;
    const struct tracepoint_field *woken_tid; /* of that one */

    bool is_in_namespace;
    bool has_missed;                /* a thread of the namespace was woken before its id there was known */
    struct key_map local_of_global; /* 0 for a woken thread that has none yet */
    struct key_map global_of_local;
};

struct woken_thread {
    int32_t tid;
    bool by_interrupt;
};

void wake_ups_deinit(struct wake_ups *wake_ups);

/* Each tracepoint's sample has both ids of the thread that hit it. */
void wake_ups_learn_thread(struct wake_ups *wake_ups, const struct tracepoint *tracepoint,
                           const struct raw_sample *sample);

/* For a sample that has been learnt from. False if it is damaged, or if the woken thread has no known id in
 * the namespace. */
bool wake_ups_read(struct wake_ups *wake_ups, const struct tracepoint *tracepoint, struct cursor payload,
                   struct woken_thread *woken);
