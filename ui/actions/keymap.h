/* Which key does which action. It starts from the action table, and the config file can change it. */
#pragma once

#include "base/error.h"

/* A character, or one of curses' KEY_ codes made negative. */
typedef int key_code;

enum { KEY_CODE_TAB = '\t', KEY_CODE_ENTER = '\n', KEY_CODE_ESCAPE = 27 };

struct action;

struct keymap {
    GArray *bindings; /* in the order in which help lists them */
};

void keymap_init(struct keymap *keymap);
void keymap_deinit(struct keymap *keymap);

/* Gives the action these keys, separated by blanks, in place of its own. */
bool keymap_bind(struct keymap *keymap, const char *action_name, const char *keys, GError **error);

const struct action *keymap_find(const struct keymap *keymap, key_code key);
/* The names of up to `most` of the action's keys. The caller frees it. */
char *keymap_describe(const struct keymap *keymap, const struct action *action, unsigned most);
