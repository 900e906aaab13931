/* Finds a module's files on this machine. A file with another build id is never returned. Any thread. */
#pragma once

#include "base/code_source.h"
#include "binary/files/candidates.h"

/* The file with the code of a program, a library, a kernel, a kernel module or the vdso. If it cannot be
 * shown to be the one that ran, `*doubt` is set to a phrase that says why, which the caller frees. */
struct elf_file *search_code_file(const struct binary_settings *settings, const struct code_source *source,
                                  struct search_miss *miss, char **doubt);
struct elf_file *search_download(const struct binary_settings *settings, const struct code_source *source,
                                 bool debug_file, struct search_miss *miss);

/* A separate file with DWARF or, failing that, symbols. `code` may be NULL. */
struct elf_file *search_debug_file(const struct binary_settings *settings, const struct code_source *source,
                                   const struct elf_file *code, struct search_miss *miss);

/* The file that dwz moved part of `debug`'s DWARF into. */
struct elf_file *search_shared_debug_file(const struct binary_settings *settings,
                                          const struct elf_file *debug, struct search_miss *miss);
