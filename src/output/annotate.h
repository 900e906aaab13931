/* The source pane as text or JSON. */
#pragma once

#include "annotate/side_list.h"

#include <stdio.h>

/* All that is shown of one function. Only `source` is always there. */
struct annotated_function {
    struct annotated_code *source;
    struct annotated_code *instructions;
    struct side_list *variables;
    struct side_list *instances;
};

void annotate_write_text(FILE *out, const struct annotated_function *functions, size_t count,
                         enum value_style values, bool unicode);
void annotate_write_json(FILE *out, const struct annotated_function *functions, size_t count);
