/* Finds and reads the source file that a profile or DWARF names. Any thread; a file is immutable. */
#pragma once

#include "binary/binary.h"
#include "binary/source_line.h"

struct source_file {
    char *path;    /* the one that was read, or NULL */
    char *problem; /* why it was not read, naming the path tried; or why it may not fit the binary; or NULL */
    bool is_saved; /* the text is from a saved profile or a kept copy, and `path` is where it was then */
    uint32_t line_count;
    struct source_line *lines; /* line 1 is at index 0 */
    struct arena *storage;
};

/* Never NULL. `binary` and `address`, some code compiled from the file, serve to check its age and checksum
 * and to ask debuginfod; `binary` is NULL for a path that the profile itself gave. */
struct source_file *source_file_load(const struct binary_settings *settings, const char *path,
                                     struct binary *binary, uint64_t address);
/* The same for a module of a saved profile. It reads no file. */
struct source_file *source_file_unpack(const struct saved_module *module, const char *path);
void source_file_free(struct source_file *file);

/* Where the file is on this machine, or NULL. */
static inline const char *source_file_local_path(const struct source_file *file)
{
    return file->is_saved ? NULL : file->path;
}
