#include "session/request.h"

void request_copy(struct request *to, const struct request *from)
{
    *to = *from;
    folds_copy(&to->folds, &from->folds);
    trail_copy(&to->cursor, &from->cursor);
    trail_copy(&to->zoom, &from->zoom);
    to->seek.pattern = g_strdup(from->seek.pattern);
    to->task.argument = g_strdup(from->task.argument);
}

void request_deinit(struct request *request)
{
    folds_deinit(&request->folds);
    trail_deinit(&request->cursor);
    trail_deinit(&request->zoom);
    g_free(request->seek.pattern);
    g_free(request->task.argument);
    *request = (struct request){0};
}

GRegex *seek_compile(const char *pattern, GError **error)
{
    bool has_capital = false;
    for (const char *at = pattern; *at; at++)
        has_capital |= g_ascii_isupper(*at) && (at == pattern || at[-1] != '\\');
    return pattern_compile(pattern, !has_capital, error);
}
