/* The lower part of the timeline: one thread's flame chart, and the line about what is selected. */
#pragma once

#include "ui/views/timeline/timeline_state.h"

void chart_draw(const struct timeline_state *state, const struct model *model);
void chart_draw_caption(const struct timeline_state *state, const struct model *model);

/* Whether the pattern, which may be NULL, matches either name of the box. */
bool chart_box_matches(const struct chart_box *box, const GRegex *pattern);
