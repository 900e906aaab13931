/* Searching as the user types in a list that the browser holds whole: the source pane, or the threads. */
#pragma once

#include "ui/model/model.h"

/* See struct list_search. The pattern to find is the one there. */
typedef bool list_finder(void *state, struct model *model, int first, int step);

void list_search_begin(struct model *model, list_finder *find, void *state);
/* `step` is 1 for the next match, and -1 for the one before. False if nothing has been searched for. */
bool list_search_continue(struct model *model, list_finder *find, void *state, int step);
