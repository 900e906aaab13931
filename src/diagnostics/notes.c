#include "diagnostics/notes.h"

struct notes *notes_new(void)
{
    struct notes *notes = g_new0(struct notes, 1);
    refcount_init(&notes->refcount);
    notes->items = g_array_new(FALSE, FALSE, sizeof(struct note));
    return notes;
}

void notes_add(struct notes *notes, const char *kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    const struct note note = {arena_string(&notes->storage, kind), arena_string(&notes->storage, message)};
    g_array_append_val(notes->items, note);
}

void notes_add_all(struct notes *notes, const struct notes *more)
{
    for (guint i = 0; i < more->items->len; i++)
        notes_add(notes, notes_at(more, i)->kind, "%s", notes_at(more, i)->message);
}

const char *notes_find(const struct notes *notes, const char *kind)
{
    for (guint i = 0; notes && i < notes->items->len; i++)
        if (g_str_equal(notes_at(notes, i)->kind, kind))
            return notes_at(notes, i)->message;
    return NULL;
}

struct notes *notes_retain(struct notes *notes)
{
    if (notes)
        refcount_retain(&notes->refcount);
    return notes;
}

void notes_release(struct notes *notes)
{
    if (!notes || !refcount_release(&notes->refcount))
        return;
    g_array_unref(notes->items);
    arena_deinit(&notes->storage);
    g_free(notes);
}
