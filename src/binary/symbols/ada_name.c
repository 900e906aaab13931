#include "binary/symbols/ada_name.h"

#include "binary/symbols/clone_suffix.h"

#include <libiberty/demangle.h>
#include <stdlib.h>
#include <string.h>

static const char MAIN_PREFIX[] = "_ada_";

char *ada_name_decode(const char *name)
{
    if (!g_str_has_prefix(name, MAIN_PREFIX) && (!g_ascii_islower(*name) || !strstr(name, "__")))
        return NULL;
    g_autofree char *stem = g_strndup(name, name_stem_length(name));
    char *decoded = ada_demangle(stem, DMGL_NO_OPTS);
    const char *last = g_strrstr(stem, "__");
    const bool is_overload = last && g_ascii_isdigit(last[2]);
    /* What it does not understand, it puts into angle brackets. */
    char *whole = *decoded == '<' ? NULL
                                  : g_strconcat(decoded, is_overload ? "#" : "", is_overload ? last + 2 : "",
                                                name + strlen(stem), NULL);
    free(decoded);
    return whole;
}

/* The binder writes the first for a program. The second is in GNAT's run-time library. */
static bool is_built_by_gnat(const GArray *candidates)
{
    for (guint i = 0; i < candidates->len; i++) {
        const char *name = g_array_index(candidates, struct symbol_candidate, i).name;
        if (name && (strcmp(name, "adainit") == 0 || strcmp(name, "__gnat_raise_exception") == 0))
            return true;
    }
    return false;
}

void ada_names_decode(struct symbol_table *table)
{
    for (guint i = is_built_by_gnat(table->candidates) ? 0 : table->candidates->len;
         i < table->candidates->len; i++) {
        struct symbol_candidate *candidate = &g_array_index(table->candidates, struct symbol_candidate, i);
        g_autofree char *decoded = candidate->name ? ada_name_decode(candidate->name) : NULL;
        if (decoded)
            candidate->name = arena_string(&table->names, decoded);
    }
}
