#include "ui/terminal/key_code.h"

#include <curses.h>

enum { CONTROL_MASK = 0x1f, LAST_FUNCTION_KEY = 12 };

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

bool key_code_parse(const char *name, key_code *key)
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

void key_code_append_name(GString *text, key_code key)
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
