/* The table of a profile's modules. The functions that add to it and read it are declared in profile.h. */
#pragma once

#include "base/containers/tuple_table.h"

void module_table_init(struct tuple_table *modules);
