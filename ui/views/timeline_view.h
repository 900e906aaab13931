/* Choosing threads and times. */
#pragma once

#include "ui/app.h"

/* How many buckets fit beside the lanes' names. */
uint32_t timeline_view_buckets(int width);

/* By name or id, from `first` lines past the cursor, in the direction of `step`. */
bool timeline_find_thread(struct app *app, const GRegex *pattern, int first, int step);

void timeline_toggle_thread(struct app *app);
void timeline_mark_range(struct app *app);
