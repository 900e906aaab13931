/* From a name that the user typed to the functions that have it. Analysis thread. */
#pragma once

#include "analysis/selection/selection.h"

/* function_id: those that have the name and any sample, hottest first. Without one, the error lists the
 * closest names. */
GArray *functions_named(const struct selection *selection, const char *name, bool inlined_too,
                        GError **error);
