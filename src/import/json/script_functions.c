#include "import/json/script_functions.h"

#include "base/path_endings.h"
#include "profile/name_location.h"

#include <string.h>

enum { MOST_PATH_PARTS = 4 };

#define ANY UINT32_MAX

struct place {
    struct script_function key; /* its column, or its line too, may be ANY */
    uint32_t function_count;
};

struct script {
    const char *path; /* in the profile's pool */
    bool is_file;
    module_id module; /* UNKNOWN_MODULE until it is asked for */
};

void script_functions_init(struct script_functions *functions, struct profile *profile)
{
    *functions =
        (struct script_functions){profile, .scripts = g_hash_table_new_full(NULL, NULL, NULL, g_free),
                                  .paths = g_hash_table_new(NULL, NULL), .endings = path_endings_new()};
    tuple_table_init(&functions->places, sizeof(struct script_function), sizeof(struct place));
}

void script_functions_deinit(struct script_functions *functions)
{
    tuple_table_deinit(&functions->places);
    g_hash_table_unref(functions->scripts);
    g_hash_table_unref(functions->paths);
    path_endings_free(functions->endings);
}

/* A URL's query may hold slashes, which separate nothing. */
static const char *end_of_parts(const struct script *script)
{
    return script->path + strcspn(script->path, script->is_file ? "" : "?#");
}

static void declare_script(struct script_functions *functions, const char *url)
{
    g_autofree char *path = path_of_script_url(url);
    /* Runtimes call their built-in code node:fs, <frozen os> or (unknown). */
    const struct script script = {string_pool_add(&functions->profile->strings, path),
                                  .is_file = !g_uri_peek_scheme(path) && !strchr("<([", path[0])};
    g_hash_table_insert(functions->scripts, (void *)url, g_memdup2(&script, sizeof script));
    if (!g_hash_table_add(functions->paths, (void *)script.path))
        return;
    const char *end = end_of_parts(&script);
    if (end > script.path)
        path_endings_add(functions->endings, script.path, path_longer_ending(script.path, end),
                         MOST_PATH_PARTS);
}

static const char *name_script(const struct script_functions *functions, const struct script *script)
{
    const char *ending = end_of_parts(script);
    const bool is_shortened = script->is_file || strstr(script->path, "://");
    for (int parts = 0; is_shortened && parts < MOST_PATH_PARTS; parts++) {
        ending = path_longer_ending(script->path, ending);
        if (path_endings_count(functions->endings, ending) == 1)
            return ending;
    }
    return script->path;
}

static uint32_t *count_at(struct script_functions *functions, const struct script_function *function,
                          uint32_t line, uint32_t column)
{
    const struct script_function key = {function->name, function->url, line, column};
    struct place *place =
        tuple_table_at(&functions->places, tuple_table_intern(&functions->places, &key, NULL));
    return &place->function_count;
}

void script_functions_declare(struct script_functions *functions, const struct script_function *function)
{
    if ((*count_at(functions, function, function->line, function->column))++)
        return;
    ++*count_at(functions, function, function->line, ANY);
    ++*count_at(functions, function, ANY, ANY);
    if (function->url && function->url[0] && !g_hash_table_contains(functions->scripts, function->url))
        declare_script(functions, function->url);
}

static char *name_function(struct script_functions *functions, const struct script_function *function,
                           const char *script_name)
{
    const bool is_anonymous = !function->name || !function->name[0];
    GString *name = g_string_new(is_anonymous ? "(anonymous)" : function->name);
    if (function->line && (is_anonymous || *count_at(functions, function, ANY, ANY) > 1)) {
        g_string_append_printf(name, " %s:%u", script_name, function->line);
        if (*count_at(functions, function, function->line, ANY) > 1)
            g_string_append_printf(name, ":%u", function->column);
    }
    return g_string_free(name, FALSE);
}

frame_id script_functions_frame(struct script_functions *functions, const struct script_function *function,
                                uint32_t line)
{
    struct profile *profile = functions->profile;
    struct script *script = g_hash_table_lookup(functions->scripts, function->url);
    if (script && script->module.index == UNKNOWN_MODULE.index)
        script->module =
            profile_add_module(profile, &(struct code_source){.name = name_script(functions, script)}, 0);
    const module_id module = script ? script->module : UNKNOWN_MODULE;
    g_autofree char *name =
        name_function(functions, function, script ? profile_module(profile, module)->name : "line");
    struct input_level level = {.name = name};
    if (!script)
        input_level_locate(&level, profile);
    else if (script->is_file)
        level = (struct input_level){name, script->path, .line = line ?: function->line};
    return profile_add_symbolized_frame(profile, module, 0, &level, 1);
}
