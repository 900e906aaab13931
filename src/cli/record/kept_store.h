/* Writes the folder of kept copies, whose names are in binary/files/kept.h. Only its owner can enter it, and
 * the copies that were used least recently make room for new ones. The supervisor's process. */
#pragma once

#include "base/error.h"

#include <stdint.h>

struct kept_store {
    uint64_t limit; /* on the bytes of all copies */
    uint64_t used;
    GQueue oldest; /* the copies of earlier recordings, least recently used first */
};

/* Makes the folder. Fails if it is someone else's. */
bool kept_store_create(GError **error);

/* Until the link is removed, `path` leads to a file that this process has open. False if the path is taken.
 */
bool kept_store_link(const char *path, int descriptor);
/* Removes `path` if it still is such a link of this process. */
void kept_store_unlink(const char *path);

void kept_store_init(struct kept_store *store, uint64_t limit);
void kept_store_deinit(struct kept_store *store);

/* Whether there is a copy at `path`. If so, it now counts as just used. */
bool kept_store_touch(const char *path);

/* A copy appears whole or not at all. It has the file's time of modification. */
bool kept_store_copy(struct kept_store *store, const char *path, int descriptor, GError **error);
bool kept_store_write(struct kept_store *store, const char *path, const void *bytes, size_t size,
                      GError **error);
