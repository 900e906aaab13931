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
