/* The source pane as text or JSON. */
#pragma once

#include "session/panel.h"

#include <stdio.h>

/* All that is shown of one function. Only `source` is always there. */
struct annotated_function {
    struct page *source;
    struct page *instructions;
    struct panel *variables;
    struct panel *instances;
};

void annotate_write_text(FILE *out, const struct annotated_function *functions, size_t count,
                         enum value_style values, bool unicode);
void annotate_write_json(FILE *out, const struct annotated_function *functions, size_t count);
