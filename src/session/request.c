#include "session/request.h"

void request_copy(struct request *to, const struct request *from)
{
    *to = *from;
    folds_copy(&to->folds, &from->folds);
    node_path_copy(&to->cursor, &from->cursor);
    node_path_copy(&to->zoom, &from->zoom);
    to->seek.pattern = g_strdup(from->seek.pattern);
    to->task.argument = g_strdup(from->task.argument);
}

void request_deinit(struct request *request)
{
    folds_deinit(&request->folds);
    node_path_deinit(&request->cursor);
    node_path_deinit(&request->zoom);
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
