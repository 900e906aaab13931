#include "binary/symbols/other_manglings.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

static bool is_ocaml_escape(const char *at)
{
    return at[0] == '$' && g_ascii_isxdigit(at[1]) && g_ascii_isxdigit(at[2]);
}

static char ocaml_escaped(const char *at)
{
    return (char)(g_ascii_xdigit_value(at[1]) << 4 | g_ascii_xdigit_value(at[2]));
}

/* Only the characters of operators are escaped. Some releases also put "$" after a module's name, and then
 * "$ad" is no escape. */
char *ocaml_name_decode(const char *name)
{
    static const char PREFIX[] = "caml";
    if (!g_str_has_prefix(name, PREFIX) || !g_ascii_isupper(name[strlen(PREFIX)]) ||
        (!strstr(name, "__") && !strpbrk(name, ".$")))
        return NULL;
    GString *text = g_string_new(NULL);
    for (const char *at = name + strlen(PREFIX); *at;) {
        if (is_ocaml_escape(at) && g_ascii_ispunct(ocaml_escaped(at))) {
            g_string_append_c(text, ocaml_escaped(at));
            at += 3;
        } else if (*at == '$' || (at[0] == '_' && at[1] == '_')) {
            g_string_append_c(text, '.');
            at += *at == '$' ? 1 : 2;
        } else {
            g_string_append_c(text, *at++);
        }
    }
    return g_string_free(text, false);
}

static const char *java_primitive(char code)
{
    static const char CODES[] = "BCDFIJSZV";
    static const char *const NAMES[] = {"byte", "char",  "double",  "float", "int",
                                        "long", "short", "boolean", "void"};
    const char *found = code ? strchr(CODES, code) : NULL;
    return found ? NAMES[found - CODES] : NULL;
}

/* Returns what follows the type, or NULL. */
static const char *append_java_type(GString *text, const char *at)
{
    const size_t dimensions = strspn(at, "[");
    at += dimensions;
    const char *end = *at == 'L' ? at + strcspn(at, "; ()") : at;
    if (*at == 'L' ? *end != ';' : !java_primitive(*at))
        return NULL;
    if (*at != 'L')
        g_string_append(text, java_primitive(*at));
    while (++at < end)
        g_string_append_c(text, *at == '/' ? '.' : *at);
    for (size_t i = 0; i < dimensions; i++)
        g_string_append(text, "[]");
    return end + 1;
}

char *java_name_decode(const char *name)
{
    if (*name != 'L')
        return NULL;
    g_autoptr(GString) text = g_string_new(NULL);
    const char *at = append_java_type(text, name);
    const char *list = at ? strchr(at, '(') : NULL;
    /* With a separator after the class, an agent has already written the name for people to read. */
    if (!list || list == at || *at == ':' || *at == '.')
        return NULL;
    g_string_append_len(g_string_append_c(text, '.'), at, list + 1 - at);
    for (at = list + 1; at && *at != ')';)
        at = append_java_type(g_string_append(text, at == list + 1 ? "" : ", "), at);
    if (!at)
        return NULL;
    const size_t length = g_string_append_c(text, ')')->len;
    at = append_java_type(text, at + 1); /* the result's type, which is not shown */
    return at && !*at ? g_strndup(text->str, length) : NULL;
}
