/* Turns the listed source of a function into a review of its changes: removed lines go back in their places,
 * and each line gets its old number and the costs of both sides. One worker. */
#pragma once

#include "annotate/code_builder.h"

/* After the source lines have been listed, and before their costs are added. */
void annotated_code_add_changes(struct code_builder *builder);
