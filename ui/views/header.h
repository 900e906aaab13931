/* The top lines: what is loaded, which view this is, and what is filtered. */
#pragma once

#include "ui/model/model.h"

/* `is_slow` says that the rows asked for are long in coming. */
void header_draw_title(const struct model *model, struct rect line, bool is_slow);
void header_draw_tabs(const struct model *model, struct rect line);
void header_draw_filters(const struct model *model, struct rect line);

/* The action of the tab at that column, or NULL. */
const struct action *header_tab_at(const struct model *model, struct rect line, int x);
