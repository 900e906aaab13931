/* Reaches the files of a running process through /proc, whatever container it is in. Any thread; the caller
 * frees each result. */
#pragma once

#include <stdint.h>

/* Where `path`, as the process would open it, is for us. */
char *process_root_path(int32_t pid, const char *path);

/* Where the process writes its JIT map, which is named by the pid that it has in its own namespace. NULL if
 * there is no such process. */
char *process_jit_map_path(int32_t pid);
