/* Aligns two source texts with the `diff` program. Any thread. */
#pragma once

#include "analysis/symbols/alignment.h"
#include "binary/source_file.h"

bool texts_are_equal(const struct source_file *base, const struct source_file *now);

/* Lines that differ only in white space are the same. False if `diff` cannot be run. The caller frees the
 * arrays. */
bool text_diff(const struct source_file *base, const struct source_file *now, struct line_pairs *pairs);
