/* The interactive browser. It runs on the main thread until the user quits. */
#pragma once

#include "ui/model/settings.h"

/* Fails, with the terminal restored, when the profile cannot be read or an export is lost by quitting.
 * `last_words` may get a message that came too late for the screen, for the caller to free. */
bool browser_run(const struct browser_settings *settings, char **last_words, GError **error);
