/* Holds the state of every view, divides the screen among those that are shown, and draws them. Main thread.
 */
#pragma once

#include "ui/model/model.h"

struct layout {
    struct rect title;
    struct rect tabs;
    struct rect filters;
    struct rect body; /* the next three together */
    struct rect view;
    struct rect source;
    struct rect side_list;
    struct rect footer;
};

struct screen {
    struct layout layout;
    struct view_instance views[VIEW_COUNT];
    struct view_instance source;
    struct view_instance side_list;
    struct view_instance overlay;
};

void screen_init(struct screen *screen, const struct model *model);
void screen_deinit(struct screen *screen);

/* The one that has the keys. */
const struct view_instance *screen_focused_view(const struct screen *screen, const struct model *model);

/* The one that has them once the overlay is closed. */
const struct view_instance *screen_view_under_overlay(const struct screen *screen, const struct model *model);

/* Tells the views of a new result. */
void screen_follow(struct screen *screen, struct model *model, struct arrival arrival);
/* Divides a screen of this size, and lets each view scroll and tell the request what is in sight. */
void screen_fit(struct screen *screen, struct model *model, struct rect whole);
/* `is_slow` says that the rows asked for are long in coming. */
void screen_draw(const struct screen *screen, const struct model *model, bool is_slow);
