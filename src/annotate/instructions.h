/* Lists the instructions of a function, under the source lines that they come from. One worker. */
#pragma once

#include "annotate/code_builder.h"

/* False, with the code's message set, where there are none to show. */
bool annotated_code_add_instructions(struct code_builder *builder);
