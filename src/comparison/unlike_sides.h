/* The notes on what makes a comparison's two sides unfit to be matched. Analysis thread. */
#pragma once

#include "comparison/module_sides.h"
#include "diagnostics/notes.h"

void unlike_sides_note(const struct frame_symbols *symbols, const struct snapshot *snapshot,
                       const struct compared_module *modules, struct notes *notes);
