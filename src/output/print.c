#include "output/print.h"

#include "base/text.h"

void print_padded(FILE *out, const char *text, int width)
{
    g_autofree char *printable = text_printable(text);
    fputs(printable, out);
    for (int left = width ? width - text_width(printable) : 0; left > 0; left--)
        putc(' ', out);
}
