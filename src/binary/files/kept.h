/* Where `record` and `top` keep copies of files that may vanish. A copy is known to be the code that ran. Any
 * thread; the caller frees each result. */
#pragma once

#include "base/code_source.h"

char *kept_folder(void);

/* `suffix` is "" for the file itself, ".debug", or with the kernel's id ".kallsyms" or ".vdso". */
char *kept_path_of_build(const struct build_id *id, const char *suffix);

/* For a mapping that was recorded without a build id. `path` is as recorded. */
char *kept_path_of_inode(const char *recording_id, uint64_t inode, const char *path);

/* For a source file as it was compiled into a module. NULL if nothing identifies the module's build. */
char *kept_path_of_source(const struct code_source *module, const char *path);

/* `pid` is as recorded, and not as the process knew itself in a container. */
char *kept_path_of_jit_map(const char *recording_id, uint32_t pid);
