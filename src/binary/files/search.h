/* Finds a module's files on this machine. A file with another build id is never returned. Any thread. */
#pragma once

#include "base/code_source.h"
#include "binary/binary.h"
#include "binary/elf/elf_file.h"

/* Why a search found nothing, or nothing better. Zero-initialize it; the owner frees `problem`. */
struct search_miss {
    enum binary_state state; /* BINARY_USABLE while nothing is wrong */
    char *problem;
};

/* Keeps the most telling cause: damage before a mismatch, and that before a missing file. */
void search_miss_record(struct search_miss *miss, enum binary_state state, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* Where the recorded path leads on this machine. The caller frees it, as with the next. */
char *search_recorded_path(const struct binary_settings *settings, const char *path);
/* `leaf` in the folder that perf's build-id cache has for `id`. With NULL, the folder itself. */
char *search_cache_path(const struct build_id *id, const char *leaf);

/* The file with the code of a program, a library, a kernel, a kernel module or the vdso. */
struct elf_file *search_code_file(const struct binary_settings *settings, const struct code_source *source,
                                  struct search_miss *miss);
struct elf_file *search_download(const struct binary_settings *settings, const struct code_source *source,
                                 bool debug_file, struct search_miss *miss);

/* A separate file with DWARF or, failing that, symbols. `code` may be NULL. */
struct elf_file *search_debug_file(const struct binary_settings *settings, const struct code_source *source,
                                   const struct elf_file *code, struct search_miss *miss);

/* The file that dwz moved part of `debug`'s DWARF into. */
struct elf_file *search_shared_debug_file(const struct binary_settings *settings,
                                          const struct elf_file *debug, struct search_miss *miss);
