/* Aligns each pair of source files by the best means at hand. It reads files, so a worker calls it. */
#pragma once

#include "annotate/source_cache.h"
#include "comparison/file_pairs.h"
#include "diagnostics/notes.h"

/* Adds a note on the files whose lines may be matched wrongly. */
struct alignment *align_files(const GArray *pairs, struct source_cache *sources, struct notes *notes);

/* The line that declares the function, or 0. `end` gets its last line with code. */
uint32_t function_place_find_start(struct source_cache *sources, const struct function_place *place,
                                   uint32_t *end);
