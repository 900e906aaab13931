/* Makes the base of a comparison share functions and lines with the new side, so that they meet in the same
 * rows. Analysis thread. */
#pragma once

#include "analysis/symbols/alignment.h"
#include "analysis/symbols/frame_symbols.h"

/* The functions of modules called `old_name`, also those still to come, become those of `successor`. */
void frame_symbols_merge_module(struct frame_symbols *symbols, const char *old_name, module_id successor);

/* For a function of the base whose name went to another: the same, marked as old. */
function_id frame_symbols_add_old_function(struct frame_symbols *symbols, function_id id);
/* The caller changes the naming version. */
void frame_symbols_move_site(struct frame_symbols *symbols, site_id id, function_id function);

/* Gives each site of the base the line that its own became. The lines of a function that `is_moved` became
 * none. */
void frame_symbols_align(struct frame_symbols *symbols, const struct alignment *alignment,
                         const bool *is_moved);

/* A site's line in the build that it ran in. */
struct source_position frame_symbols_own_position(const struct frame_symbols *symbols, site_id site);
