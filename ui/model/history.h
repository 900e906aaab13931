/* What Esc undoes, a step at a time. A step is recorded just before its change is made. */
#pragma once

#include "ui/model/model.h"

void history_before_filter(struct model *model);
void history_before_jump(struct model *model);
/* Before a key that changes the view, the event, the sort keys or the filters together. */
void history_before_question(struct model *model);
/* `origin` is where the cursor was before it jumped to a match, or NULL if it did not. */
void history_after_search(struct model *model, const struct tree_position *origin);
/* The last search turned out to match nothing, so undoing it must not move the cursor. */
void history_search_has_not_moved(struct model *model);
/* Turns inline frames on, as part of the step that was just recorded, so that Esc turns them off. */
void history_need_inline_frames(struct model *model);

/* False when there is nothing to undo. */
bool history_undo(struct model *model);
