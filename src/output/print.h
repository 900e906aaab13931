/* Text from a profile on its way into a stream. */
#pragma once

#include <stdio.h>

/* Makes the text printable, and pads it with blanks to `width` columns. */
void print_padded(FILE *out, const char *text, int width);

static inline void print_text(FILE *out, const char *text)
{
    print_padded(out, text, 0);
}
