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

const char *short_path(const char *path)
{
    const char *base = text_base_name(path);
    if (!is_named_by_folder(base))
        return base;
    const char *tail = path_longer_ending(path, base);
    return is_in_common_folder(tail) ? path_longer_ending(path, tail) : tail;
}

/* Paths that share more than this are nearly always one file in two copies of a project. */
enum { MOST_ADDED_FOLDERS = 3 };

void short_path_declare(struct path_endings *endings, const char *path)
{
    path_endings_add(endings, path, short_path(path), 1 + MOST_ADDED_FOLDERS);
}

const char *short_path_among(const struct path_endings *endings, const char *path)
{
    const char *best = short_path(path);
    const char *tail = best;
    for (unsigned added = 1; added <= MOST_ADDED_FOLDERS && path_endings_count(endings, best) > 1; added++) {
        tail = path_longer_ending(path, tail);
        best = path_endings_count(endings, tail) < path_endings_count(endings, best) ? tail : best;
    }
    return best;
}
