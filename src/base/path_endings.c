#include "base/path_endings.h"

#include <glib.h>
#include <string.h>

struct path_endings {
    GHashTable *counts;
};

const char *path_longer_ending(const char *path, const char *ending)
{
    const char *slash = ending > path ? memrchr(path, '/', (size_t)(ending - 1 - path)) : NULL;
    return slash ? slash + 1 : path;
}

struct path_endings *path_endings_new(void)
{
    struct path_endings *endings = g_new(struct path_endings, 1);
    endings->counts = g_hash_table_new(g_str_hash, g_str_equal);
    return endings;
}

void path_endings_free(struct path_endings *endings)
{
    g_hash_table_unref(endings->counts);
    g_free(endings);
}

void path_endings_add(struct path_endings *endings, const char *path, const char *shortest, unsigned most)
{
    for (const char *ending = shortest; most; most--, ending = path_longer_ending(path, ending)) {
        g_hash_table_insert(endings->counts, (void *)ending,
                            GUINT_TO_POINTER(path_endings_count(endings, ending) + 1));
        if (ending == path)
            return;
    }
}

unsigned path_endings_count(const struct path_endings *endings, const char *ending)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(endings->counts, ending));
}
