/* What the browser starts with. All that it points to outlives the browser. */
#pragma once

#include "session/session.h"
#include "ui/actions/keymap.h"
#include "ui/terminal/theme.h"

struct exporter {
    /* Chooses a format by the task's argument, which is a path, and makes the task write it. */
    bool (*prepare)(struct task *task, GError **error);
    void (*give_up)(void); /* the program is ending, and must leave nothing half written */
};

struct browser_settings {
    struct session *session;
    const char *name; /* for the header, until the profile gives one */
    bool is_live;
    struct query query;
    const char *around;            /* a function to start with, or NULL */
    const char *comparison_option; /* the name of one that was given, or NULL */
    enum value_style values;
    enum assembly_syntax syntax;
    const struct keymap *keymap;
    const struct theme *theme;
    const GPtrArray *mistakes; /* in the config file */
    GPtrArray *filters;        /* takes those that the browser makes, and outlives the session */
    struct exporter exporter;

    const char *first_message; /* or NULL */
    /* Called once, when a live profile has ended. Returns a sentence on how, for the browser to free, or
     * NULL. It may be NULL itself. */
    char *(*describe_end)(void *context);
    void *end_context;
};
