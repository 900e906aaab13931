/* What Esc undoes, a step at a time. Each is called just before the change. */
#pragma once

#include "ui/app.h"

GArray *history_new(void);

void history_before_filter(struct app *app);
void history_before_jump(struct app *app);
/* For a jump that has been made already, from where `origin` was. */
void history_after_jump(struct app *app, const struct view_memory *origin);

/* False when there is nothing to undo. */
bool history_undo(struct app *app);
