/* The list of keys, from which an action can be found by words and run. */
#pragma once

#include "ui/model/model.h"

/* `focused` is the view that has the keys while the help is closed. */
void help_toggle(struct model *model, const struct view_instance *focused);
