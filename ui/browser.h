/* The interactive browser. It runs on the main thread until the user quits. */
#pragma once

#include "session/session.h"
#include "ui/keymap.h"
#include "ui/theme.h"

struct browser_settings {
    struct session *session;
    const char *name; /* for the header, until the profile gives one */
    bool is_live;
    struct query query;
    const char *around; /* a function to start with, or NULL */
    enum value_style values;
    enum assembly_syntax syntax;
    const struct keymap *keymap;
    const struct theme *theme;
    const GPtrArray *mistakes; /* in the config file */
    GPtrArray *filters;        /* takes those that the browser makes, and outlives the session */
    char *(*export_to)(struct workspace *workspace, const struct query *query, const char *path);
};

/* Fails, with the terminal restored, when the profile cannot be read. */
bool browser_run(const struct browser_settings *settings, GError **error);
