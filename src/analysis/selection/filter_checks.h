/* Finds a filter or a sort key that names something the profile does not have. Analysis thread. */
#pragma once

#include "analysis/query/query.h"
#include "analysis/symbols/frame_symbols.h"

/* A sentence about the first one, in the strings of `symbols`; or NULL. */
const char *scope_find_mistake(const struct scope *scope, const struct snapshot *snapshot,
                               struct frame_symbols *symbols);
