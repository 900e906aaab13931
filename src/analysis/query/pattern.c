#include "analysis/query/pattern.h"

#include "base/text.h"

#include <string.h>

GRegex *pattern_compile(const char *expression, bool ignore_case, GError **error)
{
    g_autofree char *text = text_printable(expression);
    g_autoptr(GError) cause = NULL;
    GRegex *pattern = g_regex_new(text, ignore_case ? G_REGEX_CASELESS : 0, 0, &cause);
    if (!pattern) {
        const char *reason = g_strrstr(cause->message, ": ");
        error_set_usage(error, "bad expression: %s", reason ? reason + 2 : cause->message);
    }
    return pattern;
}

static bool is_plain_word(const char *expression)
{
    while (g_ascii_isalnum(*expression) || *expression == '_' || *expression == ':')
        expression++;
    return !*expression;
}

enum pattern_outcome pattern_match(const GRegex *pattern, const char *name)
{
    g_autofree char *text = text_printable(name);
    /* Most searches are for one word, and GRegex takes ten times as long to set up each match. */
    const char *word = g_regex_get_pattern(pattern);
    if (is_plain_word(word)) {
        const bool ignores_case = g_regex_get_compile_flags(pattern) & G_REGEX_CASELESS;
        return (ignores_case ? strcasestr(text, word) : strstr(text, word)) ? PATTERN_MATCH
                                                                            : PATTERN_NO_MATCH;
    }
    g_autoptr(GError) error = NULL;
    if (g_regex_match_full(pattern, text, -1, 0, 0, NULL, &error))
        return PATTERN_MATCH;
    return error ? PATTERN_GAVE_UP : PATTERN_NO_MATCH;
}

bool pattern_matches(const GRegex *pattern, const char *name)
{
    return pattern_match(pattern, name) == PATTERN_MATCH;
}

char *pattern_describe_failure(const GRegex *pattern, const char *name)
{
    return g_strdup_printf(
        "the expression %s is too costly: it gave up on %.60s; avoid nested repeats such as (a+)+",
        g_regex_get_pattern(pattern), name);
}
