/* Changes what the frame symbols already say, as when a JIT map grows or a debug file arrives. Ids stay
 * valid. Analysis thread. */
#pragma once

#include "analysis/symbols/frame_symbols.h"

/* The frame's inline levels and lines will be asked for again when they are wanted. */
void frame_symbols_forget_levels(struct frame_symbols *symbols, frame_id frame);

/* Both strings must outlive the frame symbols. Afterwards frame_symbols_add_function finds the function under
 * neither identity, so the caller has to remember it. */
void frame_symbols_rename_function(struct frame_symbols *symbols, function_id id, const char *signature,
                                   const char *module);
