/* Aligns each pair of source files by the best means at hand. It reads files, so a worker calls it. */
#pragma once

#include "annotate/source_cache.h"
#include "comparison/file_pairs.h"
#include "diagnostics/notes.h"

/* Adds a note on the files whose lines may be matched wrongly. */
struct alignment *align_files(const GArray *pairs, struct source_cache *sources, struct notes *notes);
