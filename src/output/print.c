#include "output/print.h"

#include "base/text.h"

#include <string.h>

static void print_blanks(FILE *out, int count)
{
    static const char blanks[] = "                                ";
    for (const int most = sizeof blanks - 1; count > 0; count -= most)
        fwrite(blanks, 1, (size_t)MIN(count, most), out);
}

void print_padded(FILE *out, const char *text, int width)
{
    g_autofree char *printable = text_printable(text);
    fputs(printable, out);
    print_blanks(out, width ? width - text_width(printable) : 0);
}

void print_number(FILE *out, const struct columns *columns, const struct number_column *column,
                  const struct row *row)
{
    if (!row) {
        print_blanks(out, column->width - text_printable_width(column->title));
        print_text(out, column->title);
        return;
    }
    const struct number_text number = column_format(columns, column, row);
    const bool is_uncertain = number.text[0] && column_is_uncertain(columns, column, row);
    print_blanks(out, column->width - (int)strlen(number.text) - is_uncertain);
    if (is_uncertain)
        putc('~', out);
    fputs(number.text, out);
}
