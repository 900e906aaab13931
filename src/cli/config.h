/* The user's config file: default options, colours and keys. A line with a mistake is reported and skipped.
 * Main thread. */
#pragma once

#include "cli/options.h"
#include "ui/actions/keymap.h"
#include "ui/terminal/theme.h"

struct config {
    struct keymap keymap;
    struct theme theme;
    GPtrArray *mistakes; /* each names the file and the line */
    GStringChunk *values;
};

void config_init(struct config *config);
void config_deinit(struct config *config);

/* Call it before the command line is parsed, which then overrides it. */
void config_load(struct config *config, struct options *options);
