/* The note on profiles that are added up although they are of different builds. It holds for each side of a
 * comparison, and without one. Analysis thread. */
#pragma once

#include "comparison/module_sides.h"
#include "diagnostics/notes.h"

void mixed_builds_note(const struct snapshot *snapshot, const struct compared_module *modules,
                       struct notes *notes);
