/* Picking what samples are grouped by, such as a label, and then one of its values. */
#pragma once

#include "ui/model/model.h"

/* Lists the keys that this profile has. Choosing one shows its values as hotspots. */
void grouping_pick_key(struct model *model);
/* The filter that keeps the samples of a hotspot that is a value of such a key. NULL for any other row. */
struct filter *grouping_filter_of_row(const struct model *model, const struct row *row);
/* On a hotspot that is a value of such a key, keeps only its samples. False on any other row. */
bool grouping_focus_on_value(struct model *model);
