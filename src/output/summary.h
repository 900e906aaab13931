/* The findings of `callgrove summary`, with the notes. These read source files. Analysis thread. */
#pragma once

#include "analysis/summary/findings.h"
#include "annotate/source_cache.h"
#include "diagnostics/notes.h"

#include <stdio.h>

void summary_write_text(FILE *out, const struct findings *findings, const struct notes *notes,
                        struct source_cache *sources, int width, bool unicode);
void summary_write_json(FILE *out, const struct findings *findings, const struct notes *notes,
                        struct source_cache *sources);
