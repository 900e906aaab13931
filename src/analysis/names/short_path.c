#include "analysis/names/short_path.h"

#include "base/text.h"

#include <string.h>

/* Languages that name a module after its folder give these names to the module's main file. */
static bool is_named_by_folder(const char *base)
{
    static const char *const NAMES[] = {"mod.rs",    "lib.rs",    "__init__.py", "__main__.py", "index.js",
                                        "index.mjs", "index.cjs", "index.jsx",   "index.ts",    "index.tsx",
                                        "index.php", "mod.ts",    "init.lua"};
    const size_t length = strcspn(base, ":");
    for (size_t i = 0; i < G_N_ELEMENTS(NAMES); i++)
        if (base[0] == NAMES[i][0] && strlen(NAMES[i]) == length && memcmp(base, NAMES[i], length) == 0)
            return true;
    return false;
}

static bool is_in_common_folder(const char *tail)
{
    return g_str_has_prefix(tail, "src/") || g_str_has_prefix(tail, "lib/") ||
           g_str_has_prefix(tail, "dist/");
}

static const char *with_folder(const char *path, const char *tail)
{
    const char *slash = tail > path ? memrchr(path, '/', (size_t)(tail - 1 - path)) : NULL;
    return slash ? slash + 1 : path;
}

const char *short_path(const char *path)
{
    const char *base = text_base_name(path);
    if (!is_named_by_folder(base))
        return base;
    const char *tail = with_folder(path, base);
    return is_in_common_folder(tail) ? with_folder(path, tail) : tail;
}

/* Paths that share more than this are nearly always one file in two copies of a project. */
enum { MOST_ADDED_FOLDERS = 3 };

struct distinct_paths {
    GHashTable *counts; /* how many of the paths end in a tail, for each tail that could be shown */
};

struct distinct_paths *distinct_paths_new(void)
{
    return g_memdup2(&(struct distinct_paths){g_hash_table_new(g_str_hash, g_str_equal)},
                     sizeof(struct distinct_paths));
}

void distinct_paths_free(struct distinct_paths *paths)
{
    g_hash_table_unref(paths->counts);
    g_free(paths);
}

static unsigned count_of(const struct distinct_paths *paths, const char *tail)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(paths->counts, tail));
}

void distinct_paths_add(struct distinct_paths *paths, const char *path)
{
    const char *tail = short_path(path);
    for (unsigned added = 0; added <= MOST_ADDED_FOLDERS; added++, tail = with_folder(path, tail)) {
        g_hash_table_insert(paths->counts, (void *)tail, GUINT_TO_POINTER(count_of(paths, tail) + 1));
        if (tail == path)
            return;
    }
}

const char *distinct_paths_get(const struct distinct_paths *paths, const char *path)
{
    const char *best = short_path(path);
    const char *tail = best;
    for (unsigned added = 1; added <= MOST_ADDED_FOLDERS && count_of(paths, best) > 1; added++) {
        tail = with_folder(path, tail);
        best = count_of(paths, tail) < count_of(paths, best) ? tail : best;
    }
    return best;
}
