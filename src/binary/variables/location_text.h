/* Says in words where a variable is. Results are in the context's arena. For its thread. */
#pragma once

#include "binary/variables/place.h"

/* Frame slots are resolved for `location->range`. */
const char *location_describe(struct variable_context *context, Dwarf_Die *variable,
                              const struct location *location);

/* NULL unless the variable has a DW_AT_const_value. */
const char *location_describe_constant(const struct variable_context *context, Dwarf_Die *variable);
