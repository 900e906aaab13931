/* Which sides of a comparison ran each module, and which modules only changed their names. Analysis thread.
 */
#pragma once

#include "analysis/symbols/frame_symbols.h"
#include "profile/snapshot.h"

enum module_side {
    RAN_IN_NEW = 1 << SIDE_NEW,
    RAN_IN_BASE = 1 << SIDE_BASE,
    RAN_IN_BOTH = RAN_IN_NEW | RAN_IN_BASE
};

struct compared_module {
    uint8_t sides;
    uint64_t inputs; /* a bit for each that ran it, by its index modulo 64 */
    module_id twin;  /* of one that only the base ran: the new side's with the same build id; else NO_INDEX */
};

/* One for each module of the snapshot. The caller frees them. */
struct compared_module *module_sides_new(const struct snapshot *snapshot);

/* Only the base ran this build, as far as is known. */
static inline bool module_is_rebuilt(const struct compared_module *module)
{
    return module->sides == RAN_IN_BASE && module->twin.index == NO_INDEX;
}

struct renamed_module {
    const char *old_name;
    module_id successor;
    uint32_t shared_count; /* of functions */
};

/* struct renamed_module. A name that only the base has is paired with the one that only the new side has and
 * that shares most functions with it, if those are at least half of the smaller's. */
GArray *find_renamed_modules(const struct frame_symbols *symbols, const struct compared_module *modules,
                             uint32_t module_count);
