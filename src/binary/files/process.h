/* Reaches the files of a running process through /proc, whatever container it is in. Any thread; the caller
 * frees each result. */
#pragma once

#include "base/code_source.h"

/* Where `path`, as the process would open it, is for us. */
char *process_root_path(int32_t pid, const char *path);

/* Where the process writes its JIT map, which is named by the pid that it has in its own namespace. NULL if
 * there is no such process. */
char *process_jit_map_path(int32_t pid);

/* The root of a process that mapped the module, if one is alive here. Else NULL. */
char *process_root_of(const struct code_source *source);

/* The paths that may lead to the module's file, even if it is deleted. The list ends with NULL. */
char **process_paths_of(const struct code_source *source);

/* Whether the recorded process `source->pid` is alive here, and its pid has not gone to a later one. */
bool process_is_recorded_one(const struct code_source *source);
