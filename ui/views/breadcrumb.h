/* The line under a view that says where the cursor is. */
#pragma once

#include "ui/app.h"

/* The path to the cursor's row, as much of its end as fits. */
void breadcrumb_draw(const struct app *app, struct pen *pen);

/* The row's hottest line: "" if it has none, and NULL while it is being looked up. */
const char *row_location(const struct app *app, uint32_t index);
