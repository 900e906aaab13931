/* The numbers beside each line of code that shows changes, the same in `annotate` and in the browser. They go
 * by the line's total. Any thread. */
#pragma once

#include "annotate/annotated_code.h"

enum change_column { CHANGE_OLD, CHANGE_NEW, CHANGE_DIFFERENCE, CHANGE_OF_OLD, CHANGE_COLUMN_COUNT };

const char *change_column_title(enum change_column column);
/* `scale` is that of the annotation's `both`, maybe with another whole. */
struct number_text change_column_format(enum change_column column, const struct scale *scale,
                                        enum value_style style, const struct annotated_line *line);
