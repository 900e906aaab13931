/* The top lines: what is loaded, which view this is, and what is filtered. */
#pragma once

#include "ui/app.h"

/* After this long without an answer, the header says that work is going on. */
enum { SLOW_ANSWER_MICROSECONDS = 100000 };

void header_draw(const struct app *app);

/* The name of the action for the tab at that column, or NULL. */
const char *header_tab_action(const struct app *app, int x);
