/* The keys that change how the same samples are arranged and written. */
#pragma once

#include "ui/model/model.h"

void arranging_next_mode(struct model *model);
void arranging_next_key(struct model *model);
void arranging_next_units(struct model *model);
void arranging_next_event(struct model *model);
void arranging_previous_event(struct model *model);

void arranging_toggle_inline_frames(struct model *model);
void arranging_toggle_children(struct model *model);
void arranging_toggle_branches(struct model *model);
void arranging_toggle_by_change(struct model *model);
void arranging_toggle_normalize(struct model *model);

void arranging_ask_threshold(struct model *model);
void arranging_ask_sort(struct model *model);
