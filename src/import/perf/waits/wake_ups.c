#include "import/perf/waits/wake_ups.h"

/* In the common_flags of a tracepoint: it was hit in a hardware or software interrupt, or in an NMI. */
enum { INTERRUPT_FLAGS = 0x08 | 0x10 | 0x40 };

void wake_ups_deinit(struct wake_ups *wake_ups)
{
    key_map_deinit(&wake_ups->local_of_global);
    key_map_deinit(&wake_ups->global_of_local);
}

void wake_ups_learn_thread(struct wake_ups *wake_ups, const struct tracepoint *tracepoint,
                           const struct raw_sample *sample)
{
    /* The common fields are the same in all of a kernel's tracepoints. */
    if (G_UNLIKELY(!wake_ups->running_tid)) {
        wake_ups->running_tid = tracepoint_find_field(tracepoint, "common_pid");
        wake_ups->flags = tracepoint_find_field(tracepoint, "common_flags");
    }
    /* The sample's own id is -1 in a thread that has exited, and 0 in one outside the namespace. */
    int64_t global;
    if (sample->tid < 0 || !tracepoint_read_number(wake_ups->running_tid, sample->payload, &global) ||
        global <= 0 || global > INT32_MAX)
        return;
    wake_ups->is_in_namespace |= global != sample->tid;
    if (wake_ups->is_in_namespace && sample->tid) {
        wake_ups->has_missed |= key_map_get(&wake_ups->local_of_global, (uint64_t)global) == 0;
        key_map_set(&wake_ups->local_of_global, (uint64_t)global, (uint32_t)sample->tid);
        key_map_set(&wake_ups->global_of_local, (uint32_t)sample->tid, (uint32_t)global);
    }
}

bool wake_ups_read(struct wake_ups *wake_ups, const struct tracepoint *tracepoint, struct cursor payload,
                   struct woken_thread *woken)
{
    if (tracepoint != wake_ups->latest_wake_up) {
        wake_ups->latest_wake_up = tracepoint;
        wake_ups->woken_tid = tracepoint_find_field(tracepoint, "pid");
    }
    int64_t global, flags;
    if (!tracepoint_read_number(wake_ups->woken_tid, payload, &global) ||
        !tracepoint_read_number(wake_ups->flags, payload, &flags))
        return false;
    *woken = (struct woken_thread){(int32_t)global, flags & INTERRUPT_FLAGS};
    if (!wake_ups->is_in_namespace)
        return true;
    /* Ids are reused, so the local one may have gone to another thread since. */
    const uint32_t local = key_map_get(&wake_ups->local_of_global, (uint64_t)global);
    if (local == KEY_MAP_ABSENT)
        key_map_set(&wake_ups->local_of_global, (uint64_t)global, 0);
    woken->tid = (int32_t)local;
    return local != KEY_MAP_ABSENT && key_map_get(&wake_ups->global_of_local, local) == global;
}
