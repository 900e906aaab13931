/* Whatever can have the keys: a view of the profile, the source pane, its side list, or an overlay. */
#pragma once

#include "ui/terminal/canvas.h"

struct app;

enum motion {
    MOVE_UP,
    MOVE_DOWN,
    MOVE_LEFT,
    MOVE_RIGHT,
    MOVE_PAGE_UP,
    MOVE_PAGE_DOWN,
    MOVE_FIRST,
    MOVE_LAST
};

struct view_operations {
    void (*draw)(struct app *app, struct rect area);
    void (*move)(struct app *app, enum motion motion);
    void (*activate)(struct app *app);
    void (*click)(struct app *app, int x, int y); /* within its area */
    const char *hints;                            /* for the last line: "action:word ..." */
};

extern const struct view_operations rows_view;
extern const struct view_operations flame_view;
extern const struct view_operations timeline_view;
extern const struct view_operations source_view;
extern const struct view_operations side_list_view;
extern const struct view_operations overlay_view;

/* A cursor in a list that scrolls. */
struct scroller {
    uint32_t cursor;
    uint32_t top;
    uint32_t height; /* when it was last drawn */
};

/* Left and right do nothing. */
void scroller_move(struct scroller *scroller, enum motion motion, uint32_t count);
/* Scrolls as little as brings the cursor into sight, with a margin. */
void scroller_fit(struct scroller *scroller, int height, uint32_t count);
void scroller_centre(struct scroller *scroller, uint32_t cursor);

/* By the share of the whole, in percent. */
enum style heat_style(double percent);
