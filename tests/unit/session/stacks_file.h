/* Folded stacks in a temporary file, and the settings that load them. */
#pragma once

#include "session/result.h"
#include "session/settings.h"

#define SHOP                                                                                                 \
    "main;serve;cook;stir 40\nmain;serve;cook 10\nmain;serve;plate 15\nmain;clean;wash;stir 20\nmain;idle "  \
    "1\n"

struct stacks_file {
    char *paths[2];
    struct session_settings settings;
};

void stacks_file_init(struct stacks_file *file, const char *text);
void stacks_file_deinit(struct stacks_file *file);

/* The first request for a view, with nothing open. */
struct request request_for(enum view view);
/* The names from the top row down to the cursor's, joined by `;`. It holds until the next call. */
const char *cursor_route(const struct result *result);
