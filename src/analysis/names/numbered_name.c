#include "analysis/names/numbered_name.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

/* What stands before such a number in C++ and Rust, clang, Java, scripts, and Go. */
static const char *const markers[] = {"#",     "$_",      "'lambda",    "$",      ":",
                                      ".func", ".gowrap", ".deferwrap", "-range", "."};

static bool ends_in_marker(const GString *text)
{
    for (size_t i = 0; i < G_N_ELEMENTS(markers); i++)
        if (text->len >= strlen(markers[i]) &&
            g_str_equal(text->str + text->len - strlen(markers[i]), markers[i]))
            return true;
    return false;
}

char *name_without_numbering(const char *name, enum numbering *numbering)
{
    GString *text = g_string_new(NULL);
    *numbering = NUMBERING_NONE;
    int depth = 0;
    for (const char *at = name; *at; at++) {
        depth += (*at == '<') - (*at == '>');
        if (g_ascii_isdigit(*at) && ends_in_marker(text) &&
            !(at - name > 1 && at[-1] == ':' && g_ascii_isdigit(at[-2])))
            *numbering = MAX(*numbering, depth > 0 ? NUMBERING_OF_ARGUMENT : NUMBERING_OWN);
        else
            g_string_append_c(text, *at);
    }
    return g_string_free(text, FALSE);
}
