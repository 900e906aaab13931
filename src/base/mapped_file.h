/* A read-only mapping of a regular file. If the file shrinks, the missing pages read as zeros instead of
 * ending the program, and mapped_file_changed says so. Any thread may read it. */
#pragma once

#include "base/error.h"

#include <stdint.h>
#include <sys/stat.h>

struct mapped_file {
    const uint8_t *bytes; /* NULL for an empty file */
    size_t size;
    char *path;
    struct stat status; /* when it was mapped */
};

/* Keeps no descriptor open, and never blocks on a FIFO. The error names the cause but not the path. */
bool mapped_file_open(struct mapped_file *file, const char *path, GError **error);
/* The same for a descriptor, which the caller keeps. */
bool mapped_file_adopt(struct mapped_file *file, int descriptor, GError **error);
void mapped_file_close(struct mapped_file *file);

/* Whether the mapped file itself was rewritten or cut. One that was only unlinked or replaced is intact. */
bool mapped_file_changed(const struct mapped_file *file);

/* Gives the whole pages of a range back to the system. They can still be read. */
void mapped_file_release(const struct mapped_file *file, size_t offset, size_t size);
