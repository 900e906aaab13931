/* Moving among the flame chart's boxes, and moving its window. All need a timeline with times to be shown. */
#pragma once

#include "ui/views/timeline/timeline_state.h"

/* Selects the box nearest to the marker. False if there is none. */
bool chart_enter(struct model *model);
/* `page` is how many levels are in sight. */
void chart_move(struct model *model, enum motion motion, uint32_t page);
/* False if that box was selected already. */
bool chart_select_at(struct model *model, uint32_t column, uint32_t depth);
/* The frame that ends a wait has no source, so this selects the code that waited. */
void chart_leave_wait(struct model *model);
/* A finder of list_search.h, for the boxes in the window. */
bool chart_find(struct model *model, int first, int step);

/* To the selected box or, if that nearly fills the window, around the marker. */
void chart_zoom_in(struct model *model);
void chart_zoom_out(struct model *model);
/* Past an edge of the window, the window follows. */
void chart_move_marker(struct model *model, int64_t columns);
