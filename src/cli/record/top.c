#include "cli/commands.h"

#include "cli/record/perf_command.h"
#include "cli/record/supervisor.h"

#include <unistd.h>

bool command_top(struct invocation *invocation, GError **error)
{
    struct options *options = &invocation->options;
    if (options->record.output || options->session.base_path)
        return error_set_usage(error, "top keeps no file and compares with none; use record for that");
    if (options_were_given(options, "stdio") || options_were_given(options, "show-nr-samples"))
        return error_set_usage(error, "top prints no text; use record to get a report");
    if (!isatty(STDOUT_FILENO))
        return error_set(error, "top needs a terminal; use record to get a report");
    /* The command would otherwise share perf's standard error, which is kept to explain a failure. */
    const char *const silently[] = {"/bin/sh", "-c", "exec \"$@\" >/dev/null 2>&1", "sh", NULL};
    g_auto(GStrv) words =
        perf_command_new(options, "-", (const char *const[]){"--no-buffering", NULL}, silently, error);
    struct supervisor supervisor;
    if (!words || !supervisor_start(&supervisor, words, error))
        return false;

    const char *name = options->operands->len ? g_ptr_array_index(options->operands, 0)
                       : options->record.pid  ? options->record.pid
                                              : "all CPUs";
    g_ptr_array_add(options->inputs, (void *)name);
    struct session_settings settings = *options_session(options, options->operands->len);
    settings.is_live = true;
    settings.live_descriptor = supervisor.output;
    g_autoptr(GError) failure = NULL;
    invocation_browse(invocation, &settings, &failure);
    g_autofree char *messages = supervisor_messages(&supervisor);
    supervisor_stop(&supervisor);
    if (failure && messages[0])
        return error_set(error, "perf said: %s (%s)", messages, failure->message);
    return !failure || error_set(error, "%s", failure->message);
}
