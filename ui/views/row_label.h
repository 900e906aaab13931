/* What a row is called on the screen, and in which style. */
#pragma once

#include "ui/model/model.h"

int row_label_width(const struct model *model, const struct row *row);
/* Shortens it further if it is wider than `width`. */
void row_label_draw(const struct model *model, const struct row *row, struct pen *pen, enum style style,
                    int width);

/* The row is one of the model's listing. */
enum style row_label_style(const struct model *model, const struct row *row);
