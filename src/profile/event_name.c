#include "profile/event_name.h"

#include <glib.h>
#include <string.h>

#define MODIFIERS "ukhIGHpPSDWebRX"

static bool is_sampling_term(const char *term)
{
    static const char *const keys[] = {
        "freq=", "period=", "call-graph=", "stack-size=", "max-stack=", "time="};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        if (g_str_has_prefix(term, keys[i]))
            return true;
    return !term[0];
}

/* "cycles/freq=99/" and "cpu/cycles,freq=99/" are both "cycles". */
static void append_event(GString *out, const char *name, size_t length)
{
    g_autofree char *text = g_strndup(name, length);
    g_auto(GStrv) words = g_strsplit_set(text, "/,", -1);
    for (char **word = words; *word; word++) {
        const bool is_default_unit = word == words && word[1] && g_str_equal(*word, "cpu");
        if (!is_default_unit && !is_sampling_term(*word))
            g_string_append_printf(out, "%s%s", out->len ? "/" : "",
                                   g_str_equal(*word, "cpu-cycles") ? "cycles" : *word);
    }
}

bool event_name_is_clock(const char *name)
{
    return g_str_has_prefix(name, "cpu-clock") || g_str_has_prefix(name, "task-clock");
}

char *event_name_without_sampling(const char *name)
{
    const char *modifiers = name + strlen(name);
    while (modifiers > name && strchr(MODIFIERS, modifiers[-1]))
        modifiers--;
    const bool has_modifiers = modifiers > name && strchr(":/", modifiers[-1]);
    GString *out = g_string_new(NULL);
    append_event(out, name, has_modifiers ? (size_t)(modifiers - 1 - name) : strlen(name));
    /* These choose which code is counted. H, for the host, is what perf does anyway. The kernel's clocks
     * never count a hypervisor, though perf gives them an h when it falls back to them. */
    for (const char *kept = event_name_is_clock(out->str) ? "ukIG" : "ukhIG"; has_modifiers && *kept; kept++)
        if (strchr(modifiers, *kept))
            g_string_append_printf(out, ":%c", *kept);
    return g_string_free(out, FALSE);
}

bool event_name_skips_kernel(const char *name)
{
    g_autofree char *counted = event_name_without_sampling(name);
    g_auto(GStrv) parts = g_strsplit(counted, ":", -1);
    return g_strv_contains((const char *const *)parts, "u") &&
           !g_strv_contains((const char *const *)parts, "k");
}
