/* The notes on what makes a comparison's two sides unfit to be matched, or the profiles of one side unfit to
 * be added up. Analysis thread. */
#pragma once

#include "comparison/module_sides.h"
#include "diagnostics/notes.h"

void unlike_sides_note(const struct frame_symbols *symbols, const struct snapshot *snapshot,
                       const struct compared_module *modules, struct notes *notes);
/* Only those about one side, which also hold without a comparison. */
void unlike_runs_note(const struct snapshot *snapshot, const struct compared_module *modules,
                      struct notes *notes);
