/* `diff` may pair a function's lines with the same text in another, as when two have changed places. Analysis
 * thread. */
#pragma once

#include "analysis/symbols/alignment.h"
#include "annotate/source_cache.h"
#include "comparison/module_sides.h"

/* For each function: whether it ran on both sides, and its old lines met only those of others. The caller
 * frees the array. */
bool *moved_functions_find(const struct frame_symbols *symbols, const struct compared_module *modules,
                           const struct alignment *alignment, struct source_cache *sources);
