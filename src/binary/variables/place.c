#include "binary/variables/place.h"

#include <dwarf.h>

enum { CFI_ROW_LIMIT = 8 };

struct cfa_row {
    bool is_simple;
    struct place place;
    uint64_t end;
};

/* Go writes expressions as blocks, which libdw refuses since DWARF 4. A short one has the same bytes as the
 * proper form. */
static bool find_location_attribute(Dwarf_Die *entry, unsigned name, Dwarf_Attribute *attribute)
{
    Dwarf_Block block;
    if (!dwarf_attr_integrate(entry, name, attribute))
        return false;
    if (attribute->form == DW_FORM_block1 && dwarf_formblock(attribute, &block) == 0 &&
        block.length <= INT8_MAX)
        attribute->form = DW_FORM_exprloc;
    return true;
}

bool location_next(struct location_cursor *cursor, Dwarf_Die *variable, struct location *location)
{
    /* A static local has its location in the abstract origin. */
    if (!find_location_attribute(variable, DW_AT_location, &location->attribute))
        return false;
    Dwarf_Op *operations = NULL;
    do {
        cursor->offset =
            dwarf_getlocations(&location->attribute, cursor->offset, &cursor->base, &location->range.start,
                               &location->range.end, &operations, &location->count);
    } while (cursor->offset > 0 && (location->range.start >= location->range.end || location->count == 0));
    location->operations = operations;
    cursor->failed = cursor->offset < 0;
    return cursor->offset > 0;
}

bool location_is_everywhere(const struct location *location)
{
    return location->range.start == 0 && location->range.end == UINT64_MAX;
}

bool place_read_register(const Dwarf_Op *operation, uint64_t *number)
{
    const bool is_short = operation->atom >= DW_OP_reg0 && operation->atom <= DW_OP_reg31;
    *number = is_short ? (uint64_t)operation->atom - DW_OP_reg0 : operation->number;
    return is_short || operation->atom == DW_OP_regx;
}

static bool read_place(const Dwarf_Op *operation, struct place *place)
{
    if (operation->atom >= DW_OP_breg0 && operation->atom <= DW_OP_breg31)
        *place = (struct place){PLACE_REGISTER, operation->atom - DW_OP_breg0, (int64_t)operation->number};
    else if (operation->atom == DW_OP_bregx)
        *place = (struct place){PLACE_REGISTER, operation->number, (int64_t)operation->number2};
    else if (operation->atom == DW_OP_fbreg)
        *place = (struct place){PLACE_FRAME_BASE, 0, (int64_t)operation->number};
    else if (operation->atom == DW_OP_call_frame_cfa)
        *place = (struct place){PLACE_CFA, 0, 0};
    else
        return false;
    return true;
}

static void rebase(struct place *place, struct place base)
{
    base.offset = (int64_t)((uint64_t)base.offset + (uint64_t)place->offset);
    *place = base;
}

static void resolve_frame_base(struct variable_context *context, uint64_t address, struct place *place)
{
    Dwarf_Attribute attribute;
    Dwarf_Op *operations = NULL;
    size_t count = 0;
    struct place base = {PLACE_REGISTER, 0, 0};
    if (find_location_attribute(&context->function, DW_AT_frame_base, &attribute) &&
        dwarf_getlocation_addr(&attribute, address, &operations, &count, 1) == 1 && count == 1 &&
        (place_read_register(operations, &base.register_number) || read_place(operations, &base)))
        rebase(place, base);
}

static void read_cfa_row(Dwarf_Frame *frame, void *data)
{
    struct cfa_row *row = data;
    Dwarf_Op *operations = NULL;
    size_t count = 0;
    dwarf_frame_info(frame, NULL, &row->end, NULL);
    row->is_simple = dwarf_frame_cfa(frame, &operations, &count) == 0 && count == 1 &&
                     read_place(operations, &row->place) && row->place.base == PLACE_REGISTER;
}

static void resolve_cfa(const struct variable_context *context, struct address_range range,
                        struct place *place)
{
    struct cfa_row row = {.end = range.start};
    for (unsigned count = 0; count < CFI_ROW_LIMIT; count++) {
        const struct place before = row.place;
        if (!binary_with_frame(context->binary, row.end, read_cfa_row, &row) || !row.is_simple ||
            (count > 0 &&
             (row.place.register_number != before.register_number || row.place.offset != before.offset)))
            return;
        if (row.end >= range.end) {
            rebase(place, row.place);
            return;
        }
    }
}

bool place_resolve(struct variable_context *context, const Dwarf_Op *operation, struct address_range range,
                   struct place *place)
{
    if (!read_place(operation, place))
        return false;
    if (place->base == PLACE_FRAME_BASE)
        resolve_frame_base(context, range.start, place);
    if (place->base == PLACE_CFA)
        resolve_cfa(context, range, place);
    return true;
}
