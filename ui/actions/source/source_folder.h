/* Telling the browser where a source file is that it did not find. */
#pragma once

#include "ui/model/model.h"

void source_folder_ask(struct model *model);

/* The "OLD=NEW" that finds `file` under `folder`, by the longest end of its path that is there; or NULL. The
 * caller frees it. */
char *source_folder_map(const char *file, const char *folder);

/* Says why a file is missing, and which key helps, in place of the option. The caller frees it. */
char *source_folder_explain(const struct model *model, const char *problem);
