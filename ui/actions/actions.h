/* Everything that a key can do, declared once. The keymap, the help and the manual follow from this table. */
#pragma once

struct app;

enum action_trait {
    ACTS_ON_ROWS = 0,
    ACTS_ON_PANE = 1 << 0,    /* typed ahead, it waits for the source pane too */
    ACTS_ON_OVERLAY = 1 << 1, /* any other closes the overlay first */
    OPENS_PROMPT = 1 << 2,
};

struct action {
    const char *section; /* of the help, if it starts one */
    const char *name;    /* for the config file */
    const char *keys;
    const char *help;
    void (*run)(struct app *app);
    unsigned traits;
};

/* Ends with one that has no name. */
extern const struct action actions[];

const struct action *action_named(const char *name);
