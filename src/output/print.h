/* Text from a profile on its way into a stream. */
#pragma once

#include "analysis/rows/columns.h"

#include <stdio.h>

/* Makes the text printable, and pads it with blanks to `width` columns. */
void print_padded(FILE *out, const char *text, int width);

/* The row's number in that column, or without a row the title. A ratio of too few samples starts with `~`. */
void print_number(FILE *out, const struct columns *columns, const struct number_column *column,
                  const struct row *row);

static inline void print_text(FILE *out, const char *text)
{
    print_padded(out, text, 0);
}
