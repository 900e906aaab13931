/* Which sides of a comparison ran each module, and which modules only changed their names. Analysis thread.
 */
#pragma once

#include "analysis/symbols/frame_symbols.h"
#include "profile/snapshot.h"

enum module_side { RAN_IN_NEW = 1 << SIDE_NEW, RAN_IN_BASE = 1 << SIDE_BASE };

/* Those flags for each module of the snapshot. The caller frees them. */
uint8_t *module_sides_new(const struct snapshot *snapshot);

struct renamed_module {
    const char *old_name;
    module_id successor;
    uint32_t shared_count; /* of functions */
};

/* struct renamed_module. A name that only the base has is paired with the one that only the new side has and
 * that shares most functions with it, if those are at least half of the smaller's. */
GArray *find_renamed_modules(const struct frame_symbols *symbols, const uint8_t *sides,
                             uint32_t module_count);
