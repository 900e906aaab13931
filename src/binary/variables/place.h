/* Location expressions reduced to a register and an offset, through the function's frame base and its call
 * frame information. For the context's thread. */
#pragma once

#include "binary/variables/context.h"

struct location {
    Dwarf_Attribute attribute; /* which it came from */
    const Dwarf_Op *operations;
    size_t count;
    struct address_range range; /* where it holds; all addresses for a location that is not a list */
};

/* Goes through the locations of a variable. Zero-initialize it. */
struct location_cursor {
    ptrdiff_t offset;
    uint64_t base;
    bool failed; /* libdw could not read on */
};

/* Skips those with an empty range or expression. */
bool location_next(struct location_cursor *cursor, Dwarf_Die *variable, struct location *location);
bool location_is_everywhere(const struct location *location);

enum place_base { PLACE_REGISTER, PLACE_CFA, PLACE_FRAME_BASE };

/* A number: the base plus the offset. */
struct place {
    enum place_base base;
    uint64_t register_number;
    int64_t offset;
};

/* For DW_OP_regN and DW_OP_regx. */
bool place_read_register(const Dwarf_Op *operation, uint64_t *number);

/* For DW_OP_bregN, DW_OP_bregx, DW_OP_fbreg and DW_OP_call_frame_cfa. The base is a real register if one
 * serves for all of `range`. */
bool place_resolve(struct variable_context *context, const Dwarf_Op *operation, struct address_range range,
                   struct place *place);
