#include "output/print.h"

#include "base/text.h"

#include <string.h>

void print_padded(FILE *out, const char *text, int width)
{
    g_autofree char *printable = text_printable(text);
    fputs(printable, out);
    for (int left = width ? width - text_width(printable) : 0; left > 0; left--)
        putc(' ', out);
}

void print_number(FILE *out, const struct columns *columns, const struct number_column *column,
                  const struct row *row)
{
    if (!row) {
        fprintf(out, "%*s", column->width - text_printable_width(column->title), "");
        print_text(out, column->title);
        return;
    }
    const struct number_text number = column_format(columns, column, row);
    if (number.text[0] && column_is_uncertain(columns, column, row))
        fprintf(out, "%*s%s", MAX(column->width - (int)strlen(number.text), 1), "~", number.text);
    else
        fprintf(out, "%*s", column->width, number.text);
}
