/* Something that a key can do. actions.c has the table of them all. */
#pragma once

#include <stdbool.h>

struct app;
struct model;
struct view_class;

enum action_trait {
    ACTS_AT_ONCE = 1 << 0,    /* typed ahead, it waits for no answer from the session */
    ACTS_ON_PANE = 1 << 1,    /* typed ahead, it waits for the source pane as well as the rows */
    ACTS_ON_OVERLAY = 1 << 2, /* any other action closes the overlay first */
    OPENS_PROMPT = 1 << 3,
    MOVES = 1 << 4,
    QUITS = 1 << 5, /* it goes before the keys that are waiting */
};

struct action {
    const char *section; /* of the help, if it starts one */
    const char *name;    /* for the config file */
    const char *keys;
    const char *help;
    /* What it does, unless a view has its own meaning for it. The first of these that is set counts. */
    void (*run)(struct model *model);
    void (*run_in_app)(struct app *app); /* for the few that need the terminal or the focused view */
    const struct view_class *view;       /* shows this view; its tab is the action's */
    unsigned traits;
    bool (*applies)(const struct model *model); /* see context.h; NULL for always */
};
