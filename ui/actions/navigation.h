/* Going to another view or another function, and back. */
#pragma once

#include "ui/model/model.h"

/* The selected function stays selected. */
void navigation_switch_view(struct model *model, enum view view);

/* Opens the timeline to choose threads in, or goes back from it. */
void navigation_pick_threads(struct model *model);

/* The callers and callees of the selected function. */
void navigation_go_around(struct model *model);
/* Goes there for --around, once the function can be found. */
void navigation_start_around(struct model *model);

/* From the source pane. With `is_callee`, the function is one that the selected node leads to. */
void navigation_go_to(struct model *model, const struct destination *destination, bool is_callee);

/* Closes the innermost thing that is open, or undoes the last jump, zoom or filter. */
void navigation_back(struct model *model);
