#include "cli/commands.h"

#include "base/grove/format.h"
#include "cli/record/recorder.h"
#include "import/perf/time_span.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/signalfd.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* Where a perf.data file says how many bytes of records it has. perf writes that last. */
enum { DATA_SIZE_OFFSET = 48 };
/* As a shell reports a signal. */
enum { EXIT_SIGNAL_BASE = 128 };

static void announce(const struct recorder *recorder)
{
    const struct perf_job *job = &recorder->job;
    g_autofree char *target = recorder_describe_target(recorder);
    if (job->options->duration > 0)
        complain("recording %s for %g s; Ctrl-C stops sooner", target, job->options->duration);
    else if (job->command->len)
        complain("recording %s until %s ends; Ctrl-C stops sooner", target,
                 (const char *)g_ptr_array_index(job->command, 0));
    else
        complain("recording %s; Ctrl-C stops", target);
}

/* Returns the signal that should end this program too, or 0. Ctrl-C ends only the recording. */
static int take_signal(const struct recorder *recorder, int signals)
{
    struct signalfd_siginfo info;
    if (read(signals, &info, sizeof info) != sizeof info)
        return 0;
    /* From the terminal, perf has had it too. */
    if (info.ssi_signo != SIGINT || info.ssi_code != SI_KERNEL)
        recorder_order_stop(recorder);
    return info.ssi_signo == SIGINT ? 0 : (int)info.ssi_signo;
}

static int await_perf(struct recorder *recorder, const sigset_t *awaited)
{
    int ending = 0;
    const int signals = signalfd(-1, awaited, SFD_CLOEXEC | SFD_NONBLOCK);
    while (!recorder->state.has_ended) {
        struct pollfd events[] = {{signals, POLLIN, 0}, {recorder->channels.lifeline, POLLIN, 0}};
        poll(events, G_N_ELEMENTS(events), -1);
        const int number = take_signal(recorder, signals);
        ending = number ? number : ending;
        recorder_listen(recorder, 0);
    }
    close(signals);
    recorder_finish(recorder);
    for (int number; (number = sigtimedwait(awaited, NULL, &(struct timespec){0})) > 0;)
        ending = number == SIGINT ? ending : number;
    return ending;
}

/* An idle process has no records that would say how long it was recorded, unless it ends meanwhile. */
static void note_time_span(const struct recorder *recorder)
{
    const struct perf_job *job = &recorder->job;
    const struct perf_state *state = &recorder->state;
    const bool has_other_times = record_options_pass(job->options, 'D', "delay") ||
                                 record_options_pass(job->options, 'k', "clockid") ||
                                 record_options_pass(job->options, '\0', "control");
    if ((perf_job_attaches(job) || state->was_stopped) && state->first_time && !has_other_times)
        perf_data_set_time_span(job->output, state->first_time, MAX(state->first_time, state->last_time),
                                NULL);
}

static bool was_written(const char *path, const struct stat *before)
{
    struct stat after;
    return stat(path, &after) == 0 && after.st_size > 0 &&
           (after.st_ino != before->st_ino || after.st_mtim.tv_sec != before->st_mtim.tv_sec ||
            after.st_mtim.tv_nsec != before->st_mtim.tv_nsec);
}

/* perf ends as its command did, so only the file says whether perf itself failed. */
static bool is_unfinished(const char *path)
{
    const int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return true;
    uint64_t data_size = 0;
    const bool is_readable = pread(file, &data_size, sizeof data_size, DATA_SIZE_OFFSET) >= 0;
    close(file);
    return is_readable && !data_size;
}

static bool run_perf(struct recorder *recorder, GError **error)
{
    static const int AWAITED[] = {SIGINT, SIGTERM, SIGHUP};
    struct stat old_file = {0};
    stat(recorder->job.output, &old_file);
    sigset_t awaited;
    sigset_t before;
    sigemptyset(&awaited);
    for (size_t i = 0; i < G_N_ELEMENTS(AWAITED); i++)
        sigaddset(&awaited, AWAITED[i]);
    sigprocmask(SIG_BLOCK, &awaited, &before);

    const bool has_started = recorder_start(recorder, &before, error);
    if (has_started && perf_job_attaches(&recorder->job) && !recorder->state.has_ended)
        announce(recorder);
    const int ending = has_started ? await_perf(recorder, &awaited) : 0;
    const bool has_file = has_started && was_written(recorder->job.output, &old_file);
    if (has_file)
        note_time_span(recorder);
    sigprocmask(SIG_SETMASK, &before, NULL);
    if (ending)
        raise(ending);
    if (!has_started || has_file)
        return has_started;
    g_autofree char *failure = recorder_describe_failure(recorder, false);
    return failure && WIFSIGNALED(recorder->state.wait_status)
               ? error_set(error, "%s, and recorded nothing", failure)
               : error_set(error, "perf recorded nothing; its message is above");
}

static int exit_status_of_command(const struct perf_state *state)
{
    if (WIFEXITED(state->wait_status))
        return WEXITSTATUS(state->wait_status);
    return state->is_time_up ? EXIT_SUCCESS : EXIT_SIGNAL_BASE + WTERMSIG(state->wait_status);
}

/* The recording is removed only once all of it is in the saved profile, which then takes its place. */
static bool save_recording(struct invocation *invocation, const char *recording, GError **error)
{
    struct options *options = &invocation->options;
    const char *base = g_steal_pointer(&options->base);
    if (!invocation_save(invocation, options->record.output, error)) {
        g_prefix_error(error, "the recording stays in %s, as it was not saved: ", recording);
        return false;
    }
    unlink(recording);
    g_clear_pointer(&invocation->workspace, workspace_free);
    options->base = base;
    g_ptr_array_set_size(options->inputs, 0);
    g_ptr_array_set_size(options->base_inputs, 0);
    options->operands->pdata[0] = (void *)options->record.output;
    return true;
}

static bool is_to_be_saved(const struct options *options)
{
    return options->record.output && g_str_has_suffix(options->record.output, GROVE_SUFFIX);
}

static bool show_recording(struct invocation *invocation, const struct recorder *recorder, GError **error)
{
    struct options *options = &invocation->options;
    const bool is_whole = !is_unfinished(recorder->job.output);
    g_autofree char *failure = recorder_describe_failure(recorder, is_whole);
    if (failure)
        complain("%s%s", failure, is_whole ? "" : ", so the recording is cut short");
    if (!is_whole)
        invocation->exit_status = EXIT_FAILURE;
    else if (options->record.exits_as_command)
        invocation->exit_status = exit_status_of_command(&recorder->state);
    invocation->first_message = failure;
    g_ptr_array_set_size(options->operands, 0);
    g_ptr_array_add(options->operands, (void *)recorder->job.output);
    if (is_to_be_saved(options) && !save_recording(invocation, recorder->job.output, error)) {
        invocation->exit_status = invocation->exit_status ?: EXIT_FAILURE;
        return false;
    }
    g_autoptr(GError) unshown = NULL;
    if (command_browse(invocation, &unshown))
        return true;
    /* A command that is too brief for a sample has still succeeded. */
    if (options->record.exits_as_command && unshown->code != ERROR_USAGE) {
        complain("%s", unshown->message);
        return true;
    }
    g_propagate_error(error, g_steal_pointer(&unshown));
    return false;
}

static bool record_and_show(struct invocation *invocation, struct recorder *recorder, GError **error)
{
    for (guint i = 0; i < recorder->warnings->len; i++)
        complain("%s", (const char *)g_ptr_array_index(recorder->warnings, i));
    return run_perf(recorder, error) && show_recording(invocation, recorder, error);
}

bool command_record(struct invocation *invocation, GError **error)
{
    const struct options *options = &invocation->options;
    const char *output = options->record.output ? options->record.output : "perf.data";
    if (g_str_equal(output, "-"))
        return error_set_usage(error, "record writes a file; to browse a pipe, use top");
    if (options->record.exits_as_command && !options->operands->len)
        return error_set_usage(error, "--exit-status needs a command");
    if (options->omits_source && !is_to_be_saved(options))
        return error_set_usage(error, "--no-source needs -o FILE.grove");
    g_autofree char *unsaved =
        is_to_be_saved(options) ? g_strdup_printf("%s.%d.data", output, getpid()) : NULL;
    output = unsaved ? unsaved : output;
    struct recorder recorder;
    const bool succeeded = recorder_init(&recorder, &options->record, options->operands, output, error) &&
                           record_and_show(invocation, &recorder, error);
    recorder_deinit(&recorder);
    return succeeded;
}
