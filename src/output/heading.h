/* What a report or a picture is of: the inputs, the event, the totals and the filters. */
#pragma once

#include "analysis/selection/selection.h"

/* One printable line; in a comparison, one for each side. The caller frees them. */
GStrv heading_lines(const struct selection *selection, const struct scale *scale);
