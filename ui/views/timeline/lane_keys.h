/* Moving among the lanes, and choosing threads and ranges of time. All need a timeline to be shown. */
#pragma once

#include "ui/views/timeline/timeline_state.h"

/* The cursor's place among the lines: 0 for all threads together, and then the lanes. */
uint32_t lanes_cursor(const struct model *model);
void lanes_set_cursor(struct model *model, uint32_t line);
void lanes_move(const struct timeline_state *state, struct model *model, enum motion motion);
/* A finder of list_search.h, by name or id. */
bool lanes_find(struct model *model, int first, int step);

/* With `adds`, the cursor's thread joins or leaves those that are chosen; else it replaces them. */
void lanes_choose_threads(struct model *model, bool adds);
/* Starts a range at the marker, or ends it there. */
void lanes_mark_range(struct timeline_state *state, struct model *model);
