/* Makes the base of a comparison share functions and lines with the new side, so that they meet in the same
 * rows. Analysis thread. */
#pragma once

#include "analysis/symbols/alignment.h"
#include "analysis/symbols/frame_symbols.h"

/* The functions of modules called `old_name`, also those still to come, become those of `successor`. */
void frame_symbols_merge_module(struct frame_symbols *symbols, const char *old_name, module_id successor);

/* Gives each site of the base the line that its own became. */
void frame_symbols_align(struct frame_symbols *symbols, const struct alignment *alignment);

/* A site's line in the build that it ran in. */
struct source_position frame_symbols_own_position(const struct frame_symbols *symbols, site_id site);
