#include "annotate/change_columns.h"

const char *change_column_title(enum change_column column)
{
    static const char *const titles[] = {"Old", "New", "Change", "Of old"};
    return titles[column];
}

struct number_text change_column_format(enum change_column column, const struct scale *scale,
                                        enum value_style style, const struct annotated_line *line)
{
    const struct tally *total = line->compared.total;
    if (!total[SIDE_BASE].samples && !total[SIDE_NEW].samples)
        return (struct number_text){""};
    if (column == CHANGE_DIFFERENCE)
        return format_change(scale, style, total);
    if (column == CHANGE_OF_OLD)
        return format_own_change(scale, total);
    return format_value(scale, style, total, column == CHANGE_OLD ? SIDE_BASE : SIDE_NEW);
}
