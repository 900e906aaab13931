#include "binary/source/candidates.h"

#include <limits.h>
#include <string.h>

static void add_path(GPtrArray *paths, char *path)
{
    if (g_ptr_array_find_with_equal_func(paths, path, g_str_equal, NULL))
        g_free(path);
    else
        g_ptr_array_add(paths, path);
}

/* OLD stands for whole components, so `/src` does not match `/src2/a.c`. */
static void add_mapped(GPtrArray *paths, const char *map, const char *path)
{
    const char *separator = strchr(map, '=');
    if (!separator)
        return;
    size_t length = (size_t)(separator - map);
    while (length > 0 && map[length - 1] == '/')
        length--;
    if (strncmp(path, map, length) != 0 || (separator != map && path[length] != '/' && path[length] != '\0'))
        return;
    add_path(paths, g_build_filename(separator[1] ? separator + 1 : ".", path + length, NULL));
}

/* Without `..`, so that no tail leads out of the current directory. */
static void add_tails(GPtrArray *paths, const char *path)
{
    g_autofree char *plain = g_canonicalize_filename(path, "/");
    for (const char *slash = plain; slash; slash = strchr(slash + 1, '/'))
        if (slash[1] != '\0' && slash[1] != '/')
            add_path(paths, g_strdup(slash + 1));
}

GPtrArray *source_list_candidates(const struct binary_settings *settings, const char *path,
                                  const char *in_process)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    for (const char *const *map = settings->source_maps; map && *map; map++)
        add_mapped(paths, *map, path);
    /* The tree of the recorded machine fits better than what this one has at the same path. */
    if (settings->symfs)
        add_path(paths, g_build_filename(settings->symfs, path, NULL));
    if (in_process)
        add_path(paths, g_strdup(in_process));
    add_path(paths, g_strdup(path));
    if (strlen(path) < PATH_MAX)
        add_tails(paths, path);
    return paths;
}
