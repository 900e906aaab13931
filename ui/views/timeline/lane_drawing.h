/* The upper part of the timeline: the axis, the busy cores, a lane for each thread, and their legend. */
#pragma once

#include "ui/views/timeline/timeline_state.h"

/* Narrower labels have no room for a thread's id. */
enum { LABEL_WIDTH_WITH_ID = 28 };

void lanes_draw(const struct timeline_state *state, const struct model *model);

/* Of a wait for that reason, which is an enum thread_state. */
enum style wait_style(uint8_t reason);
