#include "cli/commands.h"

#include "cli/record/process_tree.h"
#include "cli/record/recorder.h"

#include <unistd.h>

enum { MOST_MESSAGE_BYTES = 1 << 16, LONGEST_QUOTE = 400 };
/* The stream ends as perf does, a moment before the supervisor can say how. */
enum { END_WAIT_MILLISECONDS = 1000 };

static char *read_messages(const struct recorder *recorder)
{
    char *text = g_malloc0(MOST_MESSAGE_BYTES + 1);
    if (pread(recorder->channels.messages, text, MOST_MESSAGE_BYTES, 0) < 0)
        text[0] = '\0';
    return g_strstrip(g_strdelimit(text, "\n\t", ' '));
}

/* perf ends as its command did, so only its closing words say that perf itself did not fail. */
static bool ended_in_order(const char *messages)
{
    return strstr(messages, "[ perf record: Captured");
}

static char *describe_end(void *context)
{
    struct recorder *recorder = context;
    while (recorder_listen(recorder, END_WAIT_MILLISECONDS))
        continue;
    g_autofree char *messages = read_messages(recorder);
    return recorder_describe_failure(recorder, ended_in_order(messages));
}

/* What the browser showed is gone with its screen, so a failure is said again. */
static bool report_end(const struct recorder *recorder, const GError *browser_error, GError **error)
{
    g_autofree char *messages = read_messages(recorder);
    const bool is_whole = ended_in_order(messages);
    g_autofree char *failure = recorder_describe_failure(recorder, is_whole);
    if (failure && is_whole)
        complain("%s", failure);
    const char *cause = failure && !is_whole ? failure : browser_error ? browser_error->message : NULL;
    if (cause && messages[0] && !is_whole)
        return error_set(error, "perf said: %.*s (%s)", LONGEST_QUOTE, messages, cause);
    return !cause || error_set(error, "%s", cause);
}

static char *describe_input(const struct perf_job *job)
{
    if (job->command->len)
        return g_strdup(g_ptr_array_index(job->command, 0));
    return job->options->pids->len ? pids_join(job->options->pids) : g_strdup("all CPUs");
}

static bool browse_live(struct invocation *invocation, struct recorder *recorder, GError **error)
{
    struct options *options = &invocation->options;
    sigset_t signal_mask;
    sigprocmask(SIG_BLOCK, NULL, &signal_mask);
    if (!recorder_start(recorder, &signal_mask, error))
        return false;
    g_autofree char *name = describe_input(&recorder->job);
    g_ptr_array_add(options->inputs, (void *)g_intern_string(name)); /* the session outlives this call */
    struct session_settings settings = *options_session(options, options->operands->len);
    settings.is_live = true;
    settings.live_descriptor = recorder->channels.stream;
    invocation->first_message = recorder->warnings->len ? g_ptr_array_index(recorder->warnings, 0) : NULL;
    invocation->describe_end = describe_end;
    invocation->end_context = recorder;

    g_autoptr(GError) browser_error = NULL;
    invocation_browse(invocation, &settings, &browser_error);
    while (recorder_listen(recorder, browser_error ? END_WAIT_MILLISECONDS : 0))
        continue;
    for (guint i = 0; i < recorder->warnings->len; i++)
        complain("%s", (const char *)g_ptr_array_index(recorder->warnings, i));
    const bool succeeded = report_end(recorder, browser_error, error);
    recorder_finish(recorder);
    return succeeded;
}

bool command_top(struct invocation *invocation, GError **error)
{
    const struct options *options = &invocation->options;
    if (options->record.output || options->base)
        return error_set_usage(error, "top keeps no file and compares with none; use record for that");
    if (options_were_given(options, "stdio") || options_were_given(options, "show-nr-samples"))
        return error_set_usage(error, "top prints no text; use record to get a report");
    if (!isatty(STDOUT_FILENO))
        return error_set(error, "top needs a terminal; use record to get a report");
    struct recorder recorder;
    const bool succeeded = recorder_init(&recorder, &options->record, options->operands, NULL, error) &&
                           browse_live(invocation, &recorder, error);
    recorder_deinit(&recorder);
    return succeeded;
}
