/* Everything that a key can do, declared once. The keymap, the tabs, the help and the manual follow from this
 * table. */
#pragma once

#include "ui/actions/keymap.h"

/* Ends with one that has no name. */
extern const struct action actions[];

/* Gives each action the keys that the table lists. */
void keymap_init_default(struct keymap *keymap);
