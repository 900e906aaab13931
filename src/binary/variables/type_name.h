/* Writes the type of a variable or member as C would. Results are in the context's arena. For its thread. */
#pragma once

#include "binary/variables/context.h"

enum scalar_kind {
    SCALAR_NONE,
    SCALAR_SIGNED,
    SCALAR_UNSIGNED,
    SCALAR_BOOLEAN,
    SCALAR_FLOATING,
    SCALAR_POINTER
};

struct scalar {
    enum scalar_kind kind;
    uint64_t size; /* of other types too; 0 when not known */
};

struct scalar type_classify(Dwarf_Die *entry);

const char *type_name_declared(const struct variable_context *context, Dwarf_Die *entry);
/* Behind typedefs, followed by signedness and size. */
const char *type_name_real(const struct variable_context *context, Dwarf_Die *entry);

/* The number of elements of a DW_TAG_subrange_type, if it is a constant. */
bool type_count_elements(Dwarf_Die *subrange, uint64_t *count);
