/* Says in words which code was taken for the user's. */
#include "analysis/my_code/private_fields.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_LISTED = 3 };

static void add_once(GPtrArray *list, const char *text)
{
    if (list->len <= MOST_LISTED && !g_ptr_array_find_with_equal_func(list, text, g_str_equal, NULL))
        g_ptr_array_add(list, g_strdup(text));
}

/* The length of the folders that two paths share. */
static size_t shared_length(const char *left, const char *right)
{
    size_t shared = 0;
    for (size_t i = 0; left[i] == right[i] && left[i]; i++)
        shared = left[i] == '/' ? i + 1 : shared;
    return shared;
}

/* Folders that share more than the first two levels, such as /home/NAME, are taken for one project's. */
static void add_folder(GPtrArray *folders, const char *file)
{
    g_autofree char *folder =
        text_base_name(file) == file ? g_strdup("./") : g_strndup(file, text_base_name(file) - file);
    for (guint i = 0; i < folders->len; i++) {
        char *known = g_ptr_array_index(folders, i);
        const size_t shared = shared_length(known, folder);
        int depth = folder[0] == '/' ? -3 : 0;
        for (size_t at = 0; at < shared; at++)
            depth += folder[at] == '/';
        if (depth > 0 || !known[shared] || !folder[shared]) {
            known[shared] = '\0';
            return;
        }
    }
    add_once(folders, folder);
}

static int compare_texts(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static void append_list(GString *text, const char *before, GPtrArray *list)
{
    g_ptr_array_sort(list, compare_texts);
    for (guint i = 0; i < list->len; i++)
        g_string_append_printf(text, "%s%s", i ? i + 1 < list->len ? ", " : " and " : before,
                               i < MOST_LISTED ? (const char *)g_ptr_array_index(list, i) : "more");
}

/* Functions are numbered as their symbol tables arrive, so their order must not decide what is listed. */
static void add_in_order(GPtrArray *list, GHashTable *texts, void (*add)(GPtrArray *list, const char *text))
{
    guint count;
    g_autofree const char **sorted = (const char **)g_hash_table_get_keys_as_array(texts, &count);
    qsort(sorted, count, sizeof *sorted, compare_texts);
    for (guint i = 0; i < count; i++)
        add(list, sorted[i]);
}

/* Returns whether any function is the user's. */
static bool list_places(struct my_code *mine, GPtrArray *folders, GPtrArray *modules)
{
    g_autoptr(GHashTable) files = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (function_id id = {0}; id.index < mine->function_count; id.index++) {
        const char *module = frame_symbols_function(mine->symbols, id)->identity.module;
        const bool is_renamed = key_map_get(&mine->symbols->successors, (uintptr_t)module) != KEY_MAP_ABSENT;
        if (is_renamed || !my_code_has(mine, id))
            continue;
        g_hash_table_add(names, (void *)module);
        if (mine->votes[id.index].file)
            g_hash_table_add(files, (void *)mine->votes[id.index].file);
    }
    const bool has_any = g_hash_table_size(names) > 0;
    g_hash_table_remove(names, "[unknown]");
    add_in_order(modules, names, add_once);
    add_in_order(folders, files, add_folder);
    return has_any;
}

static const char *write_description(struct my_code *mine)
{
    g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) modules = g_ptr_array_new_with_free_func(g_free);
    const bool has_any = list_places(mine, folders, modules);
    g_autoptr(GString) text = g_string_new(NULL);
    if (!has_any) {
        g_string_append(
            text, mine->has_paths
                      ? "No sampled function has its source under --my-paths."
                      : "No sampled function was taken for yours; name a folder or a module with --mine.");
    } else if (folders->len && !mine->is_by_executable) {
        append_list(text, "Your code is the source in ", folders);
        append_list(text, ", built into ", modules);
        g_string_append_c(text, '.');
    } else {
        g_string_append(text,
                        modules->len ? "Your code is taken to be" : "Your code is taken to be all functions");
        append_list(text, " ", modules);
        g_string_append(
            text, folders->len ? ", less the libraries built into it."
                               : ", less the functions that a standard library's name gives away. No source "
                                 "lines are known for it: build with -g, or install its debug package.");
    }
    return string_pool_add(&mine->symbols->strings, text->str);
}

const char *my_code_describe(struct my_code *mine)
{
    my_code_count_votes(mine);
    if (!mine->description)
        mine->description = write_description(mine);
    return mine->description;
}
