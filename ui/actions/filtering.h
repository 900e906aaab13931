/* Narrowing the profile. Every change can be undone. */
#pragma once

#include "ui/model/model.h"

/* Takes the filter, which replaces all of its kind. NULL only removes them. */
void filtering_replace(struct model *model, enum filter_kind kind, struct filter *filter);

/* Takes the filter, which adds to the others. */
void filtering_add(struct model *model, struct filter *filter);
/* Takes the filter as part of a step that is in the history already. It replaces any that it would
 * contradict. */
void filtering_apply(struct model *model, struct filter *filter);

/* If not, it tells the user so. */
bool filtering_has_times(struct model *model);
/* Of the range that is selected. */
void filtering_first_half(struct model *model);
void filtering_second_half(struct model *model);

void filtering_focus(struct model *model);
void filtering_ignore(struct model *model);
void filtering_hide(struct model *model);
void filtering_hide_module(struct model *model);
void filtering_only_module(struct model *model);
void filtering_toggle_kernel(struct model *model);
void filtering_toggle_user_only(struct model *model);
void filtering_toggle_recursion(struct model *model);
void filtering_prompt(struct model *model);
