/* The way from a top row down to another, on one line. */
#pragma once

#include "ui/model/model.h"

/* As much of the end of the way to `row` as fits. */
void breadcrumb_draw(const struct model *model, const struct row *row, struct pen *pen);
