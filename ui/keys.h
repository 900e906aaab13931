/* Keys that were typed ahead wait here until the earlier ones have finished. */
#pragma once

#include "ui/app.h"

/* Reads all that has been typed. Quitting does not wait its turn. */
void keys_read(struct app *app);

/* Acts on the next key if its turn has come, and returns whether it did. */
bool keys_act(struct app *app);

/* Makes an action the next key. */
void keys_repeat_action(struct app *app, const char *name);
