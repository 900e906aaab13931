#include "cli/commands.h"

#include "output/print.h"

#include <unistd.h>

void complain(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    fputs("callgrove: ", stderr);
    print_text(stderr, message);
    putc('\n', stderr);
}

/* One line, rewritten in place. */
static void show_download(const char *download)
{
    fputs("\r\033[K", stderr);
    print_text(stderr, download ? download : "");
}

bool invocation_load(struct invocation *invocation, guint first, bool with_details, GError **error)
{
    for (guint i = 0; i < invocation->config.mistakes->len; i++)
        complain("%s", (const char *)g_ptr_array_index(invocation->config.mistakes, i));
    struct session_settings settings = *options_session(&invocation->options, first);
    settings.show_progress = isatty(STDERR_FILENO) && g_getenv("DEBUGINFOD_URLS") ? show_download : NULL;
    invocation->workspace = workspace_new(&settings);
    return workspace_load(invocation->workspace, with_details, error);
}

void invocation_print_notes(struct invocation *invocation)
{
    fflush(stdout);
    const struct notes *notes = workspace_await_notes(invocation->workspace);
    for (guint i = 0; i < notes->items->len; i++)
        complain("note (%s): %s", notes_at(notes, i)->kind, notes_at(notes, i)->message);
}
