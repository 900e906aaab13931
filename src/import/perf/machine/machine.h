/* Follows the recorded machine through its mmap, comm, fork and exit records, so that an address can be
 * turned into a frame. */
#pragma once

#include "import/perf/recording.h"

/* What there is before any record: the kernel and its idle thread. */
void machine_boot(struct recording *recording);

/* False if the record is damaged. Those of other types are passed over. */
bool machine_apply(struct recording *recording, const struct record *record);

frame_id machine_unmapped_frame(struct recording *recording, enum cpu_mode mode, uint64_t address);

/* Called with the time of each record, before the record is applied. */
static inline void machine_reach_time(struct recording *recording, uint64_t time)
{
    recording->objects.time = time;
}

/* For an address that `mapping`, which was found in `space`, holds. */
static inline frame_id machine_mapped_frame(struct recording *recording, const struct address_space *space,
                                            const struct mapping *mapping, uint64_t address)
{
    (void)space;
    return code_object_frame(&recording->objects, mapping->object, address + mapping->bias);
}

static inline frame_id machine_frame(struct recording *recording, struct address_space *user_space,
                                     enum cpu_mode mode, uint64_t address)
{
    const struct mapping *mapping = mode == MODE_USER ? address_space_find(user_space, address)
                                    : mode == MODE_KERNEL
                                        ? address_space_find(&recording->kernel_space, address)
                                        : NULL;
    if (G_LIKELY(mapping))
        return code_object_frame(&recording->objects, mapping->object, address + mapping->bias);
    return machine_unmapped_frame(recording, mode, address);
}
