/* What a binary knows about the source files that it was built from. Any thread. */
#pragma once

#include "binary/binary.h"

#include <time.h>

enum { SOURCE_MD5_SIZE = 16 };

/* The DWARF 5 checksum of `path` in the line table of the unit that holds `address`, if it has one. */
bool binary_source_checksum(struct binary *binary, uint64_t address, const char *path,
                            uint8_t md5[SOURCE_MD5_SIZE]);

/* When the file in use was last written, or 0. */
time_t binary_modification_time(struct binary *binary);

/* Where a source file is under the root of the module's process, if that is alive and has another file there
 * than we do, as in a container. Else NULL. The caller frees it. */
char *binary_source_in_process(struct binary *binary, const char *path);

/* Where `record` keeps the file as it was compiled, if it did; or NULL. The caller frees it. */
char *binary_kept_source(struct binary *binary, const char *path);

/* The path of a downloaded copy, which the caller frees. NULL at once unless DEBUGINFOD_URLS is set. */
char *binary_download_source(struct binary *binary, const char *path);
