/* Taking things out of the browser: to the clipboard, or to a file. */
#pragma once

#include "ui/app.h"

void sharing_copy_name(struct app *app);
/* The source line's path when the pane has the keys, else the call path. */
void sharing_copy_path(struct app *app);
void sharing_ask_export(struct app *app);
/* Whether an export is queued or running. */
bool sharing_is_exporting(const struct app *app);
