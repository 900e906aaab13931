/* The keys that fill the overlay: the notes, and all about one row. */
#pragma once

#include "ui/model/model.h"

void explaining_show_notes(struct model *model);
/* The selected row's whole name and exact numbers. */
void explaining_show_details(struct model *model);
