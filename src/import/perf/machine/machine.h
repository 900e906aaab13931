/* Follows the recorded machine through its mmap, comm, fork and exit records, so that an address can be
 * turned into a frame. */
#pragma once

#include "import/perf/machine/jit.h"
#include "import/perf/recording.h"

/* What there is before any record: the kernel and its idle thread. */
void machine_boot(struct recording *recording);

/* False if the record is damaged. Those of other types are passed over. */
bool machine_apply(struct recording *recording, const struct record *record);

/* The recorded path of what is mapped at an address, such as "[heap]", or NULL. Equal paths are one pointer.
 */
const char *machine_data_mapping(struct process *process, uint64_t address);

/* Whether a process has code, and all of that is below 4 GiB. */
bool machine_is_32_bit(const struct address_space *space);

/* Called with the time of each record, before the record is applied. */
static inline void machine_reach_time(struct recording *recording, uint64_t time)
{
    recording->objects.time = time;
    if (G_UNLIKELY(time >= recording->objects.next_jit_time))
        jit_advance(recording);
}
