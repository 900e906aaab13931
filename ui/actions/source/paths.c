#include "ui/actions/source/paths.h"

#include <string.h>

enum { MOST_LISTED = 40 };

char *path_expand_home(const char *path)
{
    return g_str_has_prefix(path, "~/") ? g_build_filename(g_get_home_dir(), path + 1, NULL) : g_strdup(path);
}

static int compare_names(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

static GPtrArray *list_folders(const char *parent, const char *start)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) folder = g_dir_open(parent, 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        if (!g_str_has_prefix(name, start) || (name[0] == '.' && !start[0]) ||
            !g_utf8_validate(name, -1, NULL))
            continue;
        g_autofree char *path = g_build_filename(parent, name, NULL);
        if (g_file_test(path, G_FILE_TEST_IS_DIR))
            g_ptr_array_add(names, g_strconcat(name, "/", NULL));
    }
    g_ptr_array_sort(names, compare_names);
    return names;
}

char *path_complete_folder(GString *text)
{
    const char *slash = strrchr(text->str, '/');
    const char *start = slash ? slash + 1 : text->str;
    g_autofree char *typed_parent = g_strndup(text->str, (gsize)(start - text->str));
    g_autofree char *parent = path_expand_home(typed_parent[0] ? typed_parent : ".");
    g_autoptr(GPtrArray) names = list_folders(parent, start);
    if (!names->len)
        return g_strdup("no folder starts like this");
    /* They are sorted, so what the first and the last share, all do. */
    const char *first = g_ptr_array_index(names, 0);
    const char *end = first;
    for (const char *last = g_ptr_array_index(names, names->len - 1);
         *end && g_utf8_get_char(end) == g_utf8_get_char(last); last = g_utf8_next_char(last))
        end = g_utf8_next_char(end);
    g_string_printf(text, "%s%.*s", typed_parent, (int)(end - first), first);
    if (names->len == 1)
        return NULL;
    GString *list = g_string_new(NULL);
    for (guint i = 0; i < MIN(names->len, MOST_LISTED); i++)
        g_string_append_printf(list, "%s%s", i ? "  " : "", (const char *)g_ptr_array_index(names, i));
    g_string_append(list, names->len > MOST_LISTED ? "  ..." : "");
    return g_string_free(list, FALSE);
}
