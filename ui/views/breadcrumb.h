/* The line under a view that says where the cursor is. */
#pragma once

#include "ui/model/model.h"

/* The path to the cursor's row, as much of its end as fits. */
void breadcrumb_draw(const struct model *model, struct pen *pen);
