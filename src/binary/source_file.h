/* Finds and reads the source file that a profile or DWARF names. Any thread; a file is immutable. */
#pragma once

#include "binary/binary.h"
#include "binary/source_line.h"

struct source_file {
    char *path;    /* the one that was read, or NULL */
    char *problem; /* why it was not read, naming the path tried; or why it may not fit the binary; or NULL */
    uint32_t line_count;
    struct source_line *lines; /* line 1 is at index 0 */
    struct arena *storage;
};

/* Never NULL. `binary` and `address`, some code compiled from the file, serve to check its age and checksum
 * and to ask debuginfod; `binary` is NULL for a path that the profile itself gave. */
struct source_file *source_file_load(const struct binary_settings *settings, const char *path,
                                     struct binary *binary, uint64_t address);
void source_file_free(struct source_file *file);
