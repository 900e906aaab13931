/* Opening, closing and expanding the row under the cursor. */
#pragma once

#include "ui/app.h"

void folding_toggle(struct app *app);
/* Opens the row, or steps into it if it is open. */
void folding_go_in(struct app *app);
/* Closes the row, or steps out to what holds it. */
void folding_go_out(struct app *app);

void folding_open_subtree(struct app *app);
void folding_open_all(struct app *app);
void folding_close_all(struct app *app);
void folding_follow_hottest(struct app *app);

void folding_toggle_inlines(struct app *app);
void folding_toggle_lines(struct app *app);

/* Does the part of a key's work that needs the rows which it asked for. */
void folding_finish(struct app *app);
