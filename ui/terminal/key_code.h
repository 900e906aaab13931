/* Keys, and the names that they have in the config file and in the help. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* A character, or one of curses' KEY_ codes made negative. */
typedef int key_code;

enum { KEY_CODE_TAB = '\t', KEY_CODE_ENTER = '\n', KEY_CODE_ESCAPE = 27 };

bool key_code_parse(const char *name, key_code *key);
void key_code_append_name(GString *text, key_code key);
