/* What a recorded path says about a module: its kind and the name that users see. Any thread. */
#pragma once

#include "base/code_source.h"

/* Whether it ends with the " (deleted)" that the kernel adds for an unlinked file. */
bool module_path_is_deleted(const char *path);
/* Without that mark. The caller frees it. */
char *module_path_unmarked(const char *path);

/* The module of a JIT function that ran in several processes. That of one process starts with this. */
#define JIT_MODULE_NAME "[JIT]"
/* Such a name, or one that `perf inject --jit` gives to its files. */
bool module_name_is_jit(const char *name);

/* These return a name that the caller frees. */
char *module_name_of_jit(int32_t pid);
char *module_name_of_user_path(const char *path, enum code_kind *kind);
char *module_name_of_kernel_path(const char *path, enum code_kind *kind);

/* For formats that do not say which of the two a path is. */
bool module_path_is_kernel(const char *path);
