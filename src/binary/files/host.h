/* The kernel that this program runs on. Any thread. */
#pragma once

#include "base/code_source.h"
#include "binary/elf/elf_file.h"

/* Whether the recording was made on this kernel: by build id or, where either lacks one, by release. A
 * recording that was cut has lost both, and then the kernel's text has to be as long as it is here. */
bool host_runs_kernel_of(const struct code_source *source);

/* Whether a kernel module of that name is loaded and is known to be another build. */
bool host_module_differs(const struct code_source *source);

/* A copy of this process's vdso, or NULL. */
struct elf_file *host_copy_vdso(void);
