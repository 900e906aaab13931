/* The keys that change how the same samples are arranged and written. */
#pragma once

#include "analysis/rows/columns.h"
#include "ui/model/model.h"

void arranging_next_mode(struct model *model);
void arranging_next_key(struct model *model);
void arranging_next_units(struct model *model);
void arranging_next_event(struct model *model);
void arranging_previous_event(struct model *model);

void arranging_toggle_further_events(struct model *model);
void arranging_toggle_inline_frames(struct model *model);
void arranging_toggle_children(struct model *model);
void arranging_toggle_branches(struct model *model);
void arranging_toggle_by_change(struct model *model);
void arranging_toggle_normalize(struct model *model);

void arranging_ask_threshold(struct model *model);
void arranging_ask_sort(struct model *model);

bool arranging_is_ordered_by(const struct number_column *column, const struct shape *shape);
/* False if that column cannot order these rows. */
bool arranging_order_by(struct model *model, const struct number_column *column);
void arranging_next_order(struct model *model);
