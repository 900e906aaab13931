/* What compilers and linkers append to a function's name. Any thread. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Whether it starts as C++ and Rust names do. */
static inline bool name_is_mangled(const char *name)
{
    return name[0] == '_' && (name[1] == 'Z' || name[1] == 'R');
}

/* The length without "@VERSION" and without suffixes such as ".isra.0.cold". */
size_t name_stem_length(const char *name);
