/* The keys that tell the user's code from libraries. */
#pragma once

#include "ui/model/model.h"

void my_code_toggle(struct model *model);
/* Says what was taken for the user's code, and offers to move the row's folder or module across that line. */
void my_code_show_rule(struct model *model);
