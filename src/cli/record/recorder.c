#include "cli/record/recorder.h"

#include "cli/commands.h"
#include "cli/record/process_tree.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* Preparing */

static const char *command_name(const struct perf_job *job)
{
    return g_ptr_array_index(job->command, 0);
}

static bool check_programs(const struct perf_job *job, GError **error)
{
    g_autofree char *perf = g_find_program_in_path("perf");
    if (!perf)
        return error_set(error, "perf is not installed; its package is linux-perf on Debian, "
                                "linux-tools-generic on Ubuntu and perf elsewhere");
    g_autofree char *program = job->command->len ? g_find_program_in_path(command_name(job)) : NULL;
    return !job->command->len || program || error_set(error, "%s: no such program", command_name(job));
}

static bool check_permissions(const struct record_options *options, GError **error)
{
    for (guint i = 0; i < options->pids->len; i++)
        if (!permission_check(g_array_index(options->pids, pid_t, i), error))
            return false;
    return permission_check(options->all_cpus ? ALL_PROCESSES : THIS_PROCESS, error);
}

/* perf follows the children that are forked later, but knows nothing of those that are there already. */
static void add_children(struct recorder *recorder)
{
    const GArray *chosen = recorder->job.options->pids;
    g_autoptr(GArray) all = process_descendants(chosen, getpid());
    g_autoptr(GArray) refused = g_array_new(FALSE, FALSE, sizeof(pid_t));
    for (guint i = 0; i < all->len; i++) {
        const pid_t pid = g_array_index(all, pid_t, i);
        if (i < chosen->len || permission_to_record(pid))
            g_array_append_val(recorder->job.pids, pid);
        else if (errno != ESRCH)
            g_array_append_val(refused, pid);
    }
    g_autofree char *list = pids_join(refused);
    if (refused->len)
        g_ptr_array_add(recorder->warnings,
                        g_strdup_printf("these children need root and are not recorded: %s", list));
}

static void choose_wall_level(struct recorder *recorder)
{
    static const char *const LACKS[] = {
        [WALL_TIMES] =
            "waits are timed, but have no stacks, reasons or wake-ups; for stacks run `sudo sysctl "
            "kernel.perf_event_paranoid=1`, and for all of it record as root",
        [WALL_STACKS] = "wake-ups are not recorded, so there is no critical path; they need the scheduler's "
                        "tracepoints: record as root, where tracefs can be mounted",
        [WALL_WAKE_UPS] = NULL,
    };
    recorder->job.wall_level = permission_wall_level();
    if (LACKS[recorder->job.wall_level])
        g_ptr_array_add(recorder->warnings, g_strdup(LACKS[recorder->job.wall_level]));
}

static char *new_recording_id(void)
{
    return g_strdup_printf("%08x%08x%08x%08x", g_random_int(), g_random_int(), g_random_int(),
                           g_random_int());
}

bool recorder_init(struct recorder *recorder, const struct record_options *options, const GPtrArray *command,
                   const char *output, GError **error)
{
    *recorder = (struct recorder){
        .job = {options, command, output, .id = new_recording_id(),
                .pids = g_array_new(FALSE, FALSE, sizeof(pid_t))},
        .warnings = g_ptr_array_new_with_free_func(g_free),
    };
    if (!command->len && !options->pids->len && !options->all_cpus)
        return error_set_usage(error, "say what to record: -- COMMAND, -p PID or -a");
    if (!check_programs(&recorder->job, error) || !check_permissions(options, error))
        return false;
    if (options->wall)
        choose_wall_level(recorder);
    add_children(recorder);
    g_autoptr(GArray) running = options->all_cpus ? process_list_all() : g_array_ref(recorder->job.pids);
    recorder->job.goes_by_inodes = perf_would_misread_build_ids(running);
    return true;
}

void recorder_deinit(struct recorder *recorder)
{
    g_free(recorder->job.id);
    g_array_unref(recorder->job.pids);
    g_ptr_array_unref(recorder->warnings);
}

/* Running */

static bool fork_supervisor(struct recorder *recorder, const sigset_t *signal_mask, GError **error)
{
    int lifeline[2];
    int stream[2] = {-1, -1};
    int messages = -1;
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, lifeline) != 0 ||
        (!recorder->job.output &&
         (pipe2(stream, O_CLOEXEC) != 0 || (messages = memfd_create("messages", MFD_CLOEXEC)) < 0)) ||
        (recorder->supervisor = fork()) < 0)
        return error_set(error, "cannot start perf: %s", g_strerror(errno));
    const bool is_supervisor = recorder->supervisor == 0;
    close(lifeline[!is_supervisor]);
    close(stream[!is_supervisor]);
    recorder->channels =
        (struct supervisor_channels){lifeline[is_supervisor], stream[is_supervisor], messages};
    recorder->state = (struct perf_state){0};
    if (is_supervisor)
        supervisor_run(&recorder->job, recorder->channels, signal_mask);
    return true;
}

static bool forget_ended_children(struct perf_job *job)
{
    const guint before = job->pids->len;
    for (guint i = before; i-- > job->options->pids->len;)
        if (!permission_to_record(g_array_index(job->pids, pid_t, i)))
            g_array_remove_index(job->pids, i);
    return job->pids->len < before;
}

/* perf may fill a live stream before it answers, and nobody reads that yet. But it writes nothing until it
 * has attached, so the stream's first bytes are as good as an answer. */
static void await_attaching(struct recorder *recorder)
{
    struct pollfd news[] = {{recorder->channels.lifeline, POLLIN, 0}, {recorder->channels.stream, POLLIN, 0}};
    poll(news, G_N_ELEMENTS(news), -1);
    if (!(news[1].revents & POLLIN))
        recorder_listen(recorder, -1);
}

/* perf gives up if any process on its list has ended before it looks, so it is then started without that. */
bool recorder_start(struct recorder *recorder, const sigset_t *signal_mask, GError **error)
{
    while (fork_supervisor(recorder, signal_mask, error)) {
        if (perf_job_attaches(&recorder->job))
            await_attaching(recorder);
        const struct perf_state *state = &recorder->state;
        const bool gave_up = state->has_ended && !state->was_stopped && state->wait_status != 0;
        if (!gave_up || !forget_ended_children(&recorder->job))
            return true;
        recorder_finish(recorder);
        if (recorder->job.output)
            complain("a child ended before perf could attach to it; trying again");
    }
    return false;
}

bool recorder_listen(struct recorder *recorder, int milliseconds)
{
    struct pollfd news = {recorder->channels.lifeline, POLLIN, 0};
    if (recorder->state.has_ended || poll(&news, 1, milliseconds) <= 0)
        return false;
    /* If the supervisor was killed, so is perf. */
    if (read(news.fd, &recorder->state, sizeof recorder->state) != sizeof recorder->state)
        recorder->state = (struct perf_state){.has_ended = true, .wait_status = W_EXITCODE(0, SIGTERM)};
    return true;
}

void recorder_order_stop(const struct recorder *recorder)
{
    send(recorder->channels.lifeline, "s", 1, MSG_NOSIGNAL | MSG_DONTWAIT);
}

void recorder_finish(struct recorder *recorder)
{
    close(recorder->channels.lifeline);
    while (waitpid(recorder->supervisor, NULL, 0) < 0 && errno == EINTR)
        continue;
}

/* Words */

char *recorder_describe_target(const struct recorder *recorder)
{
    const struct perf_job *job = &recorder->job;
    const GArray *chosen = job->options->pids;
    if (!chosen->len)
        return g_strdup("all CPUs");
    g_autofree char *list = pids_join(chosen);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s %s", chosen->len == 1 ? "process" : "processes", list);
    const guint children = job->pids->len - chosen->len;
    if (children)
        g_string_append_printf(text, " and %u %s", children, children == 1 ? "child" : "children");
    return g_string_free(text, FALSE);
}

char *recorder_describe_failure(const struct recorder *recorder, bool is_whole)
{
    const int status = recorder->state.wait_status;
    const bool obeyed = recorder->state.was_stopped && WIFSIGNALED(status) &&
                        (WTERMSIG(status) == SIGINT || WTERMSIG(status) == SIGTERM);
    if (!recorder->state.has_ended || status == 0 || (is_whole && obeyed))
        return NULL;
    const char *who = is_whole && recorder->job.command->len ? command_name(&recorder->job) : "perf";
    if (WIFSIGNALED(status))
        return g_strdup_printf("%s died of signal %d (%s)", who, WTERMSIG(status),
                               strsignal(WTERMSIG(status)));
    return g_strdup_printf("%s failed with exit status %d", who, WEXITSTATUS(status));
}
