#include "cli/config.h"

#include "ui/actions/actions.h"

#include <string.h>

void config_init(struct config *config)
{
    keymap_init_default(&config->keymap);
    theme_init(&config->theme);
    config->mistakes = g_ptr_array_new_with_free_func(g_free);
    config->values = g_string_chunk_new(256);
}

void config_deinit(struct config *config)
{
    keymap_deinit(&config->keymap);
    g_ptr_array_unref(config->mistakes);
    g_string_chunk_free(config->values);
}

static bool set_default(struct config *config, struct options *options, const char *name, const char *value,
                        GError **error)
{
    const struct option_spec *spec = options_find(name, OPTIONS_SHARED);
    if (!spec)
        return error_set(error, "no option named %s can have a default", name);
    if (!spec->value_name && !g_str_equal(value, "true")) {
        if (!g_str_equal(value, "false"))
            return error_set(error, "%s is true or false", name);
        g_autofree char *opposite = g_strconcat("no-", name, NULL);
        spec = options_find(opposite, OPTIONS_SHARED);
        if (!spec)
            return true;
    }
    const bool is_applied = spec->apply(
        options, spec, spec->value_name ? g_string_chunk_insert(config->values, value) : NULL, error);
    /* Only a -g on the command line opens the hotspots of a report, or drops stacks from an export. */
    options->has_call_graph = options->has_threshold = false;
    return is_applied;
}

static bool apply_setting(struct config *config, struct options *options, const char *group, const char *name,
                          const char *value, GError **error)
{
    if (g_str_equal(group, "defaults"))
        return set_default(config, options, name, value, error);
    if (g_str_equal(group, "colors") || g_str_equal(group, "colours"))
        return theme_set(&config->theme, name, value, error);
    if (g_str_equal(group, "keys"))
        return keymap_bind(&config->keymap, name, value, error);
    return error_set(error, "a setting belongs under [defaults], [colors] or [keys]");
}

/* GKeyFile gives no line numbers and stops at the first mistake, so it is given one line at a time. */
static bool read_line(struct config *config, struct options *options, char **group, const char *line,
                      GError **error)
{
    g_autoptr(GKeyFile) file = g_key_file_new();
    g_autofree char *text = g_strdup_printf("[%s]\n%s", *group, line);
    if (!g_key_file_load_from_data(file, text, strlen(text), G_KEY_FILE_NONE, NULL))
        return error_set(error, "expected [group], name = value, or a # comment");
    gsize count;
    g_auto(GStrv) groups = g_key_file_get_groups(file, &count);
    g_free(*group);
    *group = g_strdup(groups[count - 1]);
    g_auto(GStrv) names = g_key_file_get_keys(file, *group, NULL, NULL);
    g_autofree char *value = names[0] ? g_key_file_get_value(file, *group, names[0], NULL) : NULL;
    return !value || apply_setting(config, options, *group, names[0], value, error);
}

void config_load(struct config *config, struct options *options)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    g_autofree char *path = g_build_filename(g_get_user_config_dir(), "callgrove", "config", NULL);
    g_autofree char *text = NULL;
    g_autoptr(GError) error = NULL;
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return;
    if (!g_file_get_contents(path, &text, NULL, &error)) {
        g_ptr_array_add(config->mistakes, g_strdup(error->message));
        return;
    }
    g_auto(GStrv) lines =
        g_strsplit(text + (g_str_has_prefix(text, byte_order_mark) ? strlen(byte_order_mark) : 0), "\n", -1);
    g_autofree char *group = g_strdup("none");
    for (size_t i = 0; lines[i]; i++) {
        if (!read_line(config, options, &group, g_strstrip(lines[i]), &error))
            g_ptr_array_add(config->mistakes, g_strdup_printf("%s:%zu: %s", path, i + 1, error->message));
        g_clear_error(&error);
    }
}
