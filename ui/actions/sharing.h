/* Taking things out of the browser: to the clipboard, or to a file. */
#pragma once

#include "ui/model/model.h"

void sharing_copy_name(struct model *model);
/* The source line's path when the pane has the keys, else the call path. */
void sharing_copy_path(struct model *model);
void sharing_ask_export(struct model *model);
/* Takes the task. While quitting, a failure is kept for the exit code, whatever follows it. */
void sharing_finish_export(struct model *model, struct task *task, bool is_quitting);
/* The path of the oldest export that is not finished, or NULL. */
const char *sharing_current_export(const struct model *model);
