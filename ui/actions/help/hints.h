/* The few actions that are most worth knowing just now, for the last line and the top of the help. */
#pragma once

#include "ui/model/model.h"

struct hint {
    const struct action *action;
    char word[24];
};

/* Those that apply, of the focused view's and of what this profile gives a use to; the most useful first. */
GArray *hints_list(const struct model *model, const struct view_instance *focused);
