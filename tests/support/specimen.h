/* A program that a test has built, opened as a binary. Failures fail the test. */
#pragma once

#include "base/containers/arena.h"
#include "binary/disassembly.h"
#include "tests/support/toolchain.h"

struct specimen {
    struct toolchain *toolchain;
    struct binary_settings settings;
    struct binary_library *library;
    struct binary *binary;
    const char *symbols; /* as nm lists them */
    struct arena arena;
};

/* `command` leaves the file "program" in the toolchain's folder. */
struct specimen *specimen_new(const char *command);
void specimen_free(struct specimen *specimen);

/* The range of a symbol, which is empty for a label. */
struct address_range specimen_find(const struct specimen *specimen, const char *symbol);

/* struct instruction. The caller frees the array. */
GArray *specimen_disassemble(struct specimen *specimen, const char *function, enum assembly_syntax syntax);

/* Skips the test unless this machine's compilers build for x86-64. */
void specimen_require_x86_64(void);
