/* Where there is no line, each frame is a row. Two saved profiles have frames of their own, even for one
 * build. Analysis thread. */
#pragma once

#include "comparison/module_sides.h"

/* Gives such sites one line for each address of a build. */
void lineless_sites_share(struct frame_symbols *symbols, const struct compared_module *modules);
