/* Which key does which action. It starts from a table of actions, and the config file can change it. */
#pragma once

#include "base/error.h"
#include "ui/actions/action.h"
#include "ui/terminal/key_code.h"

struct keymap {
    const struct action *actions; /* ends with one that has no name */
    GArray *bindings;             /* in the order in which help lists them */
};

void keymap_init(struct keymap *keymap, const struct action *table);
void keymap_deinit(struct keymap *keymap);

/* Gives the action these keys, separated by blanks, in place of its own. Other actions lose them. */
bool keymap_bind(struct keymap *keymap, const char *action_name, const char *keys, GError **error);

/* Both return NULL for none. */
const struct action *keymap_find(const struct keymap *keymap, key_code key);
const struct action *keymap_action(const struct keymap *keymap, const char *name);

/* The names of up to `most` of the action's keys. The caller frees it. */
char *keymap_describe(const struct keymap *keymap, const struct action *action, unsigned most);
