/* The default rule for telling the user's code from other people's: what paths and names say about where code
 * came from. Any thread. */
#pragma once

#include "base/code_source.h"

enum file_origin {
    FILE_OF_USER,
    FILE_OF_DISTRIBUTION, /* where a distribution's debug packages put each program's own source */
    FILE_OF_LIBRARY,      /* the system's headers, a toolchain, or a package manager's */
};

enum module_origin {
    MODULE_OF_SYSTEM,  /* the kernel, or a library of the system or of a toolchain */
    MODULE_INSTALLED,  /* an executable of the system or of a toolchain, such as an interpreter */
    MODULE_EXECUTABLE, /* any other; also the one module of a profile that names none */
    MODULE_LIBRARY,
    MODULE_JIT,
};

enum file_origin file_origin(const char *path);
enum module_origin module_origin(const struct code_source *module);

/* Whether the name alone shows that a function is a standard library's or a runtime's. */
bool name_is_of_runtime(const char *name);
/* Go's own source can be anywhere, and has relative paths after -trimpath, so it is told by its packages. */
bool name_is_of_go_library(const char *name);
/* A user's module may be named like one of those, but then its files lie elsewhere. */
bool file_may_be_of_go_library(const char *path);
bool file_is_of_go(const char *path);
