/* Lists the source lines of a function, with a little of what is around them. One worker. */
#pragma once

#include "annotate/code_builder.h"

void annotated_code_add_source(struct code_builder *builder);
