/* Searching as the user types: among the rows, or in the source pane when that has the keys. */
#pragma once

#include "ui/app.h"

void search_begin(struct app *app);
/* `step` is 1 for the next match, and -1 for the one before. */
void search_continue(struct app *app, int step);
void search_clear(struct app *app);
void search_take_outcome(struct app *app, const struct seek_outcome *outcome);

bool search_matches(const struct app *app, const struct row *row);
/* "match 2 of 17, 40.1%", or NULL without a search. The caller frees it. */
char *search_describe(const struct app *app);
