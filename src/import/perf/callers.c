#include "import/perf/callers.h"

#include "import/perf/machine.h"

void callers_deinit(struct callers *callers)
{
    g_free(callers->addresses);
    g_free(callers->frames);
}

static void reserve(struct callers *callers, uint32_t count)
{
    callers->capacity = count + count / 2;
    callers->addresses = g_renew(uint64_t, callers->addresses, callers->capacity);
    callers->frames = g_renew(frame_id, callers->frames, callers->capacity);
}

static inline uint64_t address_from_end(struct cursor chain, uint32_t index)
{
    return load_u64(chain.end - (index + 1) * sizeof(uint64_t), chain.swap);
}

bool callers_resolve(struct callers *callers, struct recording *recording, struct address_space *space,
                     struct cursor chain, frame_id *frames)
{
    const uint32_t count = (uint32_t)(cursor_left(&chain) / sizeof(uint64_t));
    if (count > callers->capacity)
        reserve(callers, count);
    uint64_t *addresses = callers->addresses;
    frame_id *known = callers->frames;
    const uint32_t most_shared = callers->space_version == space->version ? MIN(count, callers->count) : 0;
    uint32_t shared = 0;
    while (shared < most_shared && addresses[shared] == address_from_end(chain, shared))
        shared++;
    callers->space_version = space->version;
    callers->count = shared;

    for (uint32_t i = shared; i < count; i++) {
        addresses[i] = address_from_end(chain, i);
        if (addresses[i] == 0 || addresses[i] >= (uint64_t)MARKER_LOWEST)
            return false;
        machine_prefetch_frame(space, addresses[i] - 1);
    }
    for (uint32_t i = shared; i < count; i++)
        known[i] = machine_frame(recording, space, MODE_USER, addresses[i] - 1);
    callers->count = count;
    for (uint32_t i = 0; i < count; i++)
        frames[i] = known[count - 1 - i];
    return true;
}
