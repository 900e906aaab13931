/* The interactive browser. It runs on the main thread until the user quits. */
#pragma once

#include "session/session.h"
#include "ui/actions/keymap.h"
#include "ui/terminal/theme.h"

struct exporter {
    bool (*check_name)(const char *path, GError **error);
    /* A task; see request.h. */
    char *(*write)(struct workspace *workspace, const struct query *query, const char *path, GError **error);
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
};

/* Fails, with the terminal restored, when the profile cannot be read or an export is lost by quitting.
 * `last_words` may get a message that came too late for the screen, for the caller to free. */
bool browser_run(const struct browser_settings *settings, char **last_words, GError **error);
