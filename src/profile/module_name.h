/* What a recorded path says about a module: its kind and the name that users see. Any thread. */
#pragma once

#include "base/code_source.h"

/* Without the " (deleted)" that the kernel adds to an unlinked file. The caller frees it. */
char *module_path_unmarked(const char *path);

/* Both return a name that the caller frees. */
char *module_name_of_user_path(const char *path, enum code_kind *kind);
char *module_name_of_kernel_path(const char *path, enum code_kind *kind);

/* For formats that do not say which of the two a path is. */
bool module_path_is_kernel(const char *path);
