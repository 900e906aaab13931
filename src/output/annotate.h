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

struct annotate_style {
    enum value_style values;
    bool unicode;
    bool short_names;
};

void annotate_write_text(FILE *out, const struct annotated_function *functions, size_t count,
                         struct annotate_style style);
void annotate_write_json(FILE *out, const struct annotated_function *functions, size_t count,
                         bool with_events);
