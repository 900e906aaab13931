/* Searching among the rows as the user types. The session finds the matches, open or not. */
#pragma once

#include "ui/model/model.h"

void search_begin(struct model *model);
/* `step` is 1 for the next match, and -1 for the one before. */
void search_continue(struct model *model, int step);
/* The model's result has answered a jump to a match. */
void search_take_outcome(struct model *model);

/* The row is one of the model's listing. */
bool search_matches(const struct model *model, const struct row *row);
/* "match 2 of 17, 40.1%", or NULL without a search. The caller frees it. */
char *search_describe(const struct model *model);
