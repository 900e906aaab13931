#include "ui/actions/keymap.h"

struct binding {
    key_code key;
    const struct action *action;
};

static void unbind(struct keymap *keymap, const struct action *action, key_code key)
{
    for (guint i = keymap->bindings->len; i-- > 0;) {
        const struct binding *binding = &g_array_index(keymap->bindings, struct binding, i);
        if (binding->action == action || binding->key == key)
            g_array_remove_index(keymap->bindings, i);
    }
}

bool keymap_bind(struct keymap *keymap, const char *action_name, const char *keys, GError **error)
{
    const struct action *action = keymap_action(keymap, action_name);
    if (!action)
        return error_set(error, "there is no action named %s", action_name);
    g_auto(GStrv) names = g_strsplit_set(keys, " \t", -1);
    g_autoptr(GArray) added = g_array_new(FALSE, FALSE, sizeof(struct binding));
    for (char **name = names; *name; name++) {
        struct binding binding = {.action = action};
        if (**name && !key_code_parse(*name, &binding.key))
            return error_set(error, "%s is not a key; write one character, Ctrl-X, F1 or a name such as PgUp",
                             *name);
        g_array_append_vals(added, &binding, **name != '\0');
    }
    unbind(keymap, action, 0);
    for (guint i = 0; i < added->len; i++) {
        unbind(keymap, NULL, g_array_index(added, struct binding, i).key);
        g_array_append_val(keymap->bindings, g_array_index(added, struct binding, i));
    }
    return true;
}

void keymap_init(struct keymap *keymap, const struct action *table)
{
    *keymap = (struct keymap){table, g_array_new(FALSE, FALSE, sizeof(struct binding))};
    for (const struct action *action = table; action->name; action++)
        keymap_bind(keymap, action->name, action->keys, NULL);
}

void keymap_deinit(struct keymap *keymap)
{
    g_array_unref(keymap->bindings);
}

const struct action *keymap_find(const struct keymap *keymap, key_code key)
{
    for (guint i = 0; i < keymap->bindings->len; i++)
        if (g_array_index(keymap->bindings, struct binding, i).key == key)
            return g_array_index(keymap->bindings, struct binding, i).action;
    return NULL;
}

const struct action *keymap_action(const struct keymap *keymap, const char *name)
{
    for (const struct action *action = keymap->actions; action->name; action++)
        if (g_str_equal(action->name, name))
            return action;
    return NULL;
}

char *keymap_describe(const struct keymap *keymap, const struct action *action, unsigned most)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < keymap->bindings->len && most; i++) {
        const struct binding *binding = &g_array_index(keymap->bindings, struct binding, i);
        if (binding->action != action)
            continue;
        g_string_append(text, text->len ? " " : "");
        key_code_append_name(text, binding->key);
        most--;
    }
    return g_string_free(text, FALSE);
}
