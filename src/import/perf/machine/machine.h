/* Follows the recorded machine through its mmap, comm, fork and exit records, so that an address can be
 * turned into a frame. */
#pragma once

#include "import/perf/machine/jit.h"
#include "import/perf/recording.h"

/* What there is before any record: the kernel and its idle thread. */
void machine_boot(struct recording *recording);

/* False if the record is damaged. Those of other types are passed over. */
bool machine_apply(struct recording *recording, const struct record *record);

frame_id machine_unmapped_frame(struct recording *recording, enum cpu_mode mode, uint64_t address);

/* The recorded path of what is mapped at an address, such as "[heap]", or NULL. Equal paths are one pointer.
 */
const char *machine_data_mapping(struct process *process, uint64_t address);

/* Whether it has code, and all of that is below 4 GiB. */
bool machine_is_32_bit(const struct process *process);

/* Called with the time of each record, before the record is applied. */
static inline void machine_reach_time(struct recording *recording, uint64_t time)
{
    recording->objects.time = time;
    if (G_UNLIKELY(time >= recording->objects.next_jit_time))
        jit_advance(recording);
}

/* The slow part of the next. */
frame_id machine_add_frame(struct recording *recording, const struct address_space *space,
                           const struct mapping *mapping, uint64_t address);

/* For an address that `mapping`, which was found in `space`, holds. */
static inline frame_id machine_mapped_frame(struct recording *recording, const struct address_space *space,
                                            const struct mapping *mapping, uint64_t address)
{
    const uint32_t known = key_map_get(&mapping->object->frames, address + mapping->bias);
    return G_LIKELY(known != KEY_MAP_ABSENT) ? (frame_id){known}
                                             : machine_add_frame(recording, space, mapping, address);
}

static inline frame_id machine_frame(struct recording *recording, struct address_space *user_space,
                                     enum cpu_mode mode, uint64_t address)
{
    const struct mapping *mapping = mode == MODE_USER ? address_space_find(user_space, address)
                                    : mode == MODE_KERNEL
                                        ? address_space_find(&recording->kernel_space, address)
                                        : NULL;
    if (G_LIKELY(mapping))
        return machine_mapped_frame(recording, mode == MODE_USER ? user_space : &recording->kernel_space,
                                    mapping, address);
    return machine_unmapped_frame(recording, mode, address);
}
