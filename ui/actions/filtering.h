/* Narrowing the profile. Every change can be undone. */
#pragma once

#include "ui/app.h"

/* Takes the filter, which replaces all of its kind. NULL only removes them. */
void filtering_replace(struct app *app, enum filter_kind kind, struct filter *filter);

/* If not, it tells the user so. */
bool filtering_has_times(struct app *app);
/* Of the range that is selected. */
void filtering_first_half(struct app *app);
void filtering_second_half(struct app *app);

void filtering_focus(struct app *app);
void filtering_ignore(struct app *app);
void filtering_hide(struct app *app);
void filtering_hide_module(struct app *app);
void filtering_only_module(struct app *app);
void filtering_toggle_kernel(struct app *app);
void filtering_toggle_user_only(struct app *app);
void filtering_toggle_recursion(struct app *app);
void filtering_prompt(struct app *app);
