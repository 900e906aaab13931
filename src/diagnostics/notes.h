/* What is wrong with a recording, how many samples that touches, and what mends it. The thread that makes the
 * notes adds to them; once shared they do not change, and references to them are counted. */
#pragma once

#include "base/containers/arena.h"
#include "base/threads/refcount.h"

struct note {
    const char *kind;
    const char *message;
};

struct notes {
    struct refcount refcount;
    GArray *items; /* struct note */
    struct arena storage;
};

struct notes *notes_new(void);
/* Before it is shared. */
void notes_add(struct notes *notes, const char *kind, const char *format, ...) G_GNUC_PRINTF(3, 4);
void notes_add_all(struct notes *notes, const struct notes *more);
/* Both take NULL too. */
struct notes *notes_retain(struct notes *notes);
void notes_release(struct notes *notes);

/* The message of the first of that kind, or NULL. It takes NULL for the notes too. */
const char *notes_find(const struct notes *notes, const char *kind);

static inline const struct note *notes_at(const struct notes *notes, guint index)
{
    return &g_array_index(notes->items, struct note, index);
}
