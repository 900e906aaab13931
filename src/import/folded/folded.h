/* Folded stacks: "root;middle;leaf WEIGHT", or two weights in the differential form. A backslash before a
 * leading # keeps a stack from being a comment. Loader thread. */
#pragma once

#include "import/text/line_reader.h"

/* Blank lines and comments. */
bool folded_line_is_ignored(const struct text_line *line);
/* How many numbers end the line after a stack: 0, 1 or 2. */
unsigned folded_line_count_weights(const struct text_line *line);

bool folded_import(struct builder *builder, struct line_reader *lines, bool is_differential, GError **error);
