/* Whatever can have the keys: a view of the profile, the source pane, its side list, or the overlay. Each
 * keeps what only it needs, such as how far it has scrolled, in a state of its own. Main thread.
 *
 * A new view of the profile is a `struct view_class` in ui/views, and a row in the table of actions. */
#pragma once

#include "session/position.h"
#include "ui/model/scroller.h"
#include "ui/terminal/canvas.h"

struct model;

/* A result has just been put into the model. */
struct arrival {
    bool has_current_rows;  /* false if the rows answer an older request */
    enum cursor_state jump; /* the cursor's state before */
};

struct view_operations {
    size_t state_size;           /* it starts as zeros */
    void (*deinit)(void *state); /* may be NULL, as may the next */
    void (*follow)(void *state, struct model *model, struct arrival arrival);
    /* Scrolls so that the cursor is in the area, and tells the request what is in sight. It is called after
     * every key and every result, even with an empty area, no rows yet, or the rows of the view before. */
    void (*fit)(void *state, struct model *model, struct rect area);
    void (*draw)(const void *state, const struct model *model, struct rect area);
    void (*move)(void *state, struct model *model, enum motion motion);
    /* x and y count from the corner of the area. */
    void (*click)(void *state, struct model *model, struct rect area, int x, int y);
    /* In place of the class's, where they depend on the state. May be NULL. */
    const char *(*hints)(const void *state, const struct model *model);
};

/* A view's own meaning for an action of the table. If it returns false, the usual one applies. */
struct view_action {
    const char *name;
    bool (*run)(void *state, struct model *model);
};

struct view_class {
    const struct view_operations *operations;
    const struct view_action *actions; /* ends with one that has no name */
    const char *hints;                 /* for the last line: "action:word ..." */

    /* The rest is for views of the profile. */
    enum view view;
    const char *title;
    const char *noun;       /* for messages: "flame graph" */
    bool is_hidden_tab;     /* it has a tab only while it is shown */
    enum fold first_fold;   /* of the root */
    const char *when_empty; /* what to say if samples are left but no row is; NULL for the usual */
    /* Appends " word " for each setting of this view that is not its default. May be NULL. */
    void (*describe)(const struct shape *shape, GString *text);
};

struct view_instance {
    const struct view_class *class;
    void *state;
};
