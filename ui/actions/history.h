/* What Esc undoes, a step at a time. Each is called just before the change. */
#pragma once

#include "ui/app.h"

GArray *history_new(void);

void history_before_filter(struct app *app);
void history_before_jump(struct app *app);
/* `origin` is where the cursor was before it jumped to a match, or NULL if it did not. */
void history_after_search(struct app *app, const struct view_memory *origin);
/* Turns them on as part of the step that was just begun. */
void history_need_inline_frames(struct app *app);

/* False when there is nothing to undo. */
bool history_undo(struct app *app);
