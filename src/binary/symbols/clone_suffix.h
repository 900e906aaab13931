/* What compilers and linkers append to a function's name. Any thread. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Whether it starts as C++, Rust and D names do. */
static inline bool name_is_mangled(const char *name)
{
    return name[0] == '_' &&
           (name[1] == 'Z' || name[1] == 'R' || (name[1] == 'D' && name[2] >= '1' && name[2] <= '9'));
}

enum { RUST_HASH_LENGTH = 20 }; /* "17h", sixteen digits and "E" */

/* The length without "@VERSION" and without suffixes such as ".isra.0.cold". */
size_t name_stem_length(const char *name);

/* Whether no two functions of a program can have it. Static ones can share even a mangled name. */
bool name_is_unique(const char *name);

/* In Rust's older mangling, where only a hash tells the closures of one function apart. */
bool name_is_rust_closure(const char *name);
