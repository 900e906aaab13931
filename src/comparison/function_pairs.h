/* Tells from their aligned lines which function of the new side each of the base became, where its name
 * cannot. Analysis thread. */
#pragma once

#include "analysis/symbols/alignment.h"
#include "annotate/source_cache.h"
#include "comparison/module_sides.h"
#include "diagnostics/notes.h"

/* Gives the base's frames those functions, and adds a note on the ones that it cannot tell. */
void function_pairs_apply(struct frame_symbols *symbols, const struct compared_module *modules,
                          const struct alignment *alignment, struct source_cache *sources,
                          struct notes *notes);
