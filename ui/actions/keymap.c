#include "ui/actions/keymap.h"

#include "ui/actions/actions.h"

#include <curses.h>

enum { CONTROL_MASK = 0x1f, LAST_FUNCTION_KEY = 12 };

struct binding {
    key_code key;
    const struct action *action;
};

static const struct {
    const char *name;
    key_code key;
} named_keys[] = {
    {"Up", -KEY_UP},
    {"Down", -KEY_DOWN},
    {"Left", -KEY_LEFT},
    {"Right", -KEY_RIGHT},
    {"PgUp", -KEY_PPAGE},
    {"PgDn", -KEY_NPAGE},
    {"Home", -KEY_HOME},
    {"End", -KEY_END},
    {"Enter", KEY_CODE_ENTER},
    {"Tab", KEY_CODE_TAB},
    {"Esc", KEY_CODE_ESCAPE},
    {"Space", ' '},
    {"Backspace", -KEY_BACKSPACE},
    {"Delete", -KEY_DC},
};

static bool parse_key(const char *name, key_code *key)
{
    guint64 number;
    *key = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(named_keys); i++)
        if (g_ascii_strcasecmp(name, named_keys[i].name) == 0)
            *key = named_keys[i].key;
    if (name[0] == 'F' && g_ascii_string_to_unsigned(name + 1, 10, 1, LAST_FUNCTION_KEY, &number, NULL))
        *key = -KEY_F((int)number);
    else if (g_ascii_strncasecmp(name, "Ctrl-", 5) == 0 && g_ascii_isalpha(name[5]) && !name[6])
        *key = name[5] & CONTROL_MASK;
    else if (g_utf8_validate(name, -1, NULL) && g_utf8_strlen(name, -1) == 1)
        *key = (key_code)g_utf8_get_char(name);
    return *key != 0;
}

static void append_key_name(GString *text, key_code key)
{
    for (size_t i = 0; i < G_N_ELEMENTS(named_keys); i++) {
        if (named_keys[i].key == key) {
            g_string_append(text, named_keys[i].name);
            return;
        }
    }
    if (key < 0)
        g_string_append_printf(text, "F%d", -key - KEY_F0);
    else if (key <= CONTROL_MASK)
        g_string_append_printf(text, "Ctrl-%c", 'A' + key - 1);
    else
        g_string_append_unichar(text, (gunichar)key);
}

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
    const struct action *action = action_named(action_name);
    if (!action)
        return error_set(error, "there is no action named %s", action_name);
    g_auto(GStrv) names = g_strsplit_set(keys, " \t", -1);
    g_autoptr(GArray) added = g_array_new(FALSE, FALSE, sizeof(struct binding));
    for (char **name = names; *name; name++) {
        struct binding binding = {.action = action};
        if (**name && !parse_key(*name, &binding.key))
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

void keymap_init(struct keymap *keymap)
{
    keymap->bindings = g_array_new(FALSE, FALSE, sizeof(struct binding));
    for (const struct action *action = actions; action->name; action++)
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

char *keymap_describe(const struct keymap *keymap, const struct action *action, unsigned most)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < keymap->bindings->len && most; i++) {
        const struct binding *binding = &g_array_index(keymap->bindings, struct binding, i);
        if (binding->action != action)
            continue;
        g_string_append(text, text->len ? " " : "");
        append_key_name(text, binding->key);
        most--;
    }
    return g_string_free(text, FALSE);
}
