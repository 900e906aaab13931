/* Paths as the user types them at a prompt. */
#pragma once

#include <glib.h>

/* `~/` is the home folder. The caller frees it. */
char *path_expand_home(const char *path);

/* Extends the text as far as all folders that start with it agree. Returns their names if there are several,
 * or says that there is none; else NULL. The caller frees that. */
char *path_complete_folder(GString *text);
