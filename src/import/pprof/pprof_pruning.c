#include "import/pprof/pprof_pruning.h"

#include "base/containers/key_map.h"
#include "binary/function_name.h"

#include <string.h>

/* The patterns are written for RE2, which never backtracks. Here one that would is stopped early. */
#define WHOLE_NAME_PATTERN "(*LIMIT_MATCH=100000)^(%s)$"

static GRegex *compile(const char *pattern, GError **error)
{
    g_autofree char *whole = g_strdup_printf(WHOLE_NAME_PATTERN, pattern);
    return g_regex_new(whole, G_REGEX_RAW | G_REGEX_DOLLAR_ENDONLY, 0, error);
}

/* pprof matches a demangled name up to its parameters. For Go's pkg.(*T).method that is just "pkg.". */
static char *name_to_match(const char *name)
{
    if (g_str_has_prefix(name, "_Z")) {
        struct function_name parsed = function_name_parse(name, false);
        char *brief = g_strdup(parsed.brief);
        function_name_deinit(&parsed);
        return brief;
    }
    name += name[0] == '.';
    const char *end = strchrnul(name, '(');
    while (g_str_has_prefix(end, "(anonymous namespace)") ||
           (end - name >= (ptrdiff_t)strlen("operator") &&
            strncmp(end - strlen("operator"), "operator()", strlen("operator()")) == 0))
        end = strchrnul(end + 1, '(');
    return g_strndup(name, (size_t)(end - name));
}

static bool is_dropped(const char *name, const GRegex *drop, const GRegex *keep, GError **error)
{
    g_autofree char *matched = name_to_match(name);
    return name[0] && g_regex_match_full(drop, matched, -1, 0, 0, NULL, error) &&
           !(keep && g_regex_match_full(keep, matched, -1, 0, 0, NULL, error));
}

static bool *match_functions(struct pprof_message *message, const GRegex *drop, const GRegex *keep,
                             GError **error)
{
    const Pprof__Profile *profile = message->profile;
    bool *dropped = g_new0(bool, profile->n_functions + 1);
    struct key_map verdict_of_name = {0};
    for (size_t i = 0; i < profile->n_functions && !*error; i++) {
        const Pprof__Function *function = profile->functions[i];
        const char *name = pprof_text(message, function->name_text ?: function->linkage_name_text);
        if (key_map_get(&verdict_of_name, (uintptr_t)name) == KEY_MAP_ABSENT)
            key_map_set(&verdict_of_name, (uintptr_t)name, is_dropped(name, drop, keep, error));
        dropped[i] = key_map_get(&verdict_of_name, (uintptr_t)name);
    }
    key_map_deinit(&verdict_of_name);
    return dropped;
}

bool *pprof_find_dropped_functions(struct pprof_message *message)
{
    const char *drop_pattern = pprof_text(message, message->profile->drop_frames_text);
    const char *keep_pattern = pprof_text(message, message->profile->keep_frames_text);
    if (!drop_pattern[0])
        return NULL;
    g_autoptr(GError) error = NULL;
    g_autoptr(GRegex) drop = compile(drop_pattern, &error);
    g_autoptr(GRegex) keep = drop && keep_pattern[0] ? compile(keep_pattern, &error) : NULL;
    g_autofree bool *dropped = error ? NULL : match_functions(message, drop, keep, &error);
    if (!error)
        return g_steal_pointer(&dropped);
    builder_set_fault(
        message->builder, "unusable-drop-frames",
        "its drop_frames or keep_frames pattern is invalid or too costly, so all frames are shown. "
        "Use --hide instead.");
    return NULL;
}
