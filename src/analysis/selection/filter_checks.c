#include "analysis/selection/filter_checks.h"

#include "base/text.h"

#include <string.h>

enum { MOST_KEYS_LISTED = 12 };

/* Users tend to give "libc" for libc.so.6, or its whole path. */
static size_t distance_to_module(const char *wanted, const char *module)
{
    const char *base = text_base_name(wanted);
    return g_str_equal(wanted, module)      ? 0
           : g_str_has_prefix(module, base) ? (size_t)(g_ascii_isalnum(module[strlen(base)]) ? 2 : 1)
                                            : 2 + text_edit_distance(base, module);
}

static const char *check_module(const struct filter *filter, const char *wanted,
                                const struct snapshot *snapshot, struct frame_symbols *symbols)
{
    const char *closest = NULL;
    size_t least = SIZE_MAX;
    for (module_id id = {0}; id.index < snapshot->module_count && least; id.index++) {
        const char *name = profile_module(snapshot->profile, id)->name;
        const size_t distance = distance_to_module(wanted, name);
        closest = distance < least ? name : closest;
        least = MIN(least, distance);
    }
    for (function_id id = {0}; id.index < tuple_table_count(&symbols->functions) && least; id.index++)
        least = g_str_equal(frame_symbols_function(symbols, id)->identity.module, wanted) ? 0 : least;
    return least ? string_pool_printf(&symbols->strings, "%s: no module is named %s; the closest is %s",
                                      filter->label, wanted, closest)
                 : NULL;
}

static const char *check_label(const struct sort_key *key, const struct summary *summary,
                               struct frame_symbols *symbols)
{
    if (key->descriptor != &label_key)
        return NULL;
    g_autoptr(GString) keys = g_string_new(NULL);
    for (guint i = 0; i < summary->label_keys->len; i++) {
        const char *known = g_array_index(summary->label_keys, const char *, i);
        if (g_str_equal(known, key->argument))
            return NULL;
        if (i < MOST_KEYS_LISTED)
            g_string_append_printf(keys, "%s%s", i ? ", " : "its labels are ", known);
    }
    return string_pool_printf(&symbols->strings, "the profile has no label %s; %s", key->argument,
                              keys->len ? keys->str : "it has no labels at all");
}

const char *scope_find_mistake(const struct scope *scope, const struct snapshot *snapshot,
                               struct frame_symbols *symbols)
{
    const char *mistake = NULL;
    for (uint32_t i = 0; i < scope->filter_count && !mistake; i++) {
        const struct filter *filter = scope->filters[i];
        mistake = check_label(&filter->key, &snapshot->summary, symbols);
        if (filter->kind == FILTER_MODULES || filter->kind == FILTER_HIDE_MODULES)
            for (char **name = filter->names; *name && !mistake; name++)
                mistake = check_module(filter, *name, snapshot, symbols);
    }
    for (uint32_t i = 0; i < scope->sort.count && !mistake; i++)
        mistake = check_label(&scope->sort.keys[i], &snapshot->summary, symbols);
    return mistake;
}
