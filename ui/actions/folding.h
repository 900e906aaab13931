/* Opening, closing and expanding the row under the cursor. */
#pragma once

#include "ui/model/model.h"

void folding_toggle(struct model *model);
/* Opens the row, or steps into it if it is open. */
void folding_go_in(struct model *model);
/* Closes the row, or steps out to what holds it. */
void folding_go_out(struct model *model);

void folding_open_subtree(struct model *model);
void folding_open_all(struct model *model);
void folding_close_all(struct model *model);
void folding_follow_hottest(struct model *model);

void folding_toggle_inlines(struct model *model);
void folding_toggle_lines(struct model *model);
