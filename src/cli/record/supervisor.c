#include "cli/record/supervisor.h"

#include "cli/commands.h"
#include "cli/record/keep_copies.h"
#include "cli/record/kept_store.h"
#include "cli/record/process_tree.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

/* Times are in microseconds. */
enum {
    TICK = 50000,
    /* After looking at the processes the supervisor rests this many times as long, to take 2% of a core. */
    REST_FACTOR = 50,
    /* perf waits for its command, which gets this long to obey SIGTERM. */
    COMMAND_GRACE = 5000000,
    /* Nothing of `top` is saved, so its processes get only a moment. */
    GRACE_STEPS = 10,
    GRACE_STEP = 5000,
    EXIT_NOT_RUN = 127,
};

struct supervisor {
    const struct perf_job *job;
    struct perf_state state;
    pid_t perf;
    pid_t command; /* perf's child, once it has been seen */

    /* Each is -1 when it has nothing more to say. */
    int lifeline;
    int signals;
    int control;
    int command_ending;

    struct timespec launched;
    bool holds_files;
    struct held_files held;
    int64_t next_look;
    int64_t next_ping;
    int64_t stop_time; /* 0 for never, as is the next */
    int64_t kill_time;
};

static bool is_live(const struct supervisor *supervisor)
{
    return !supervisor->job->output;
}

static void close_channel(int *descriptor)
{
    close(*descriptor);
    *descriptor = -1;
}

static void report_state(const struct supervisor *supervisor)
{
    send(supervisor->lifeline, &supervisor->state, sizeof supervisor->state, MSG_NOSIGNAL);
}

/* Starting perf */

static void note_start(struct supervisor *supervisor)
{
    const int64_t now = g_get_monotonic_time();
    const double duration = supervisor->job->options->duration;
    supervisor->state.first_time = (uint64_t)now * 1000;
    supervisor->stop_time = duration > 0 ? now + (int64_t)(duration * G_USEC_PER_SEC) : 0;
    report_state(supervisor);
}

G_NORETURN static void become_perf(const struct perf_job *job, struct supervisor_channels channels,
                                   int control, const sigset_t *signal_mask)
{
    signal(SIGPIPE, SIG_DFL);
    signal(SIGXFSZ, SIG_DFL);
    sigprocmask(SIG_SETMASK, signal_mask, NULL);
    prctl(PR_SET_PDEATHSIG, SIGTERM); /* in case the supervisor itself is killed */
    if (!job->output) {
        setpgid(0, 0);
        dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
        dup2(channels.stream, STDOUT_FILENO);
        dup2(channels.messages, STDERR_FILENO);
    }
    if (control >= 0)
        fcntl(control, F_SETFD, 0);
    char **words = perf_command_new(job, control);
    execvp(words[0], words);
    _exit(EXIT_NOT_RUN);
}

/* perf answers once it is recording, and each question makes it write out what its buffers hold. */
static void ping(const struct supervisor *supervisor)
{
    send(supervisor->control, "ping\n", strlen("ping\n"), MSG_DONTWAIT | MSG_NOSIGNAL);
}

static void start_perf(struct supervisor *supervisor, struct supervisor_channels channels,
                       const sigset_t *signal_mask)
{
    const struct perf_job *job = supervisor->job;
    int control[2] = {-1, -1};
    /* The command inherits the socket too, so there is one only where it is needed. */
    const bool must_ask =
        perf_job_attaches(job) || job->options->duration > 0 || (is_live(supervisor) && job->options->wall);
    if (must_ask && record_options_pass(job->options, '\0', "control"))
        note_start(supervisor); /* perf will answer the user, and not us */
    else if (must_ask)
        socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, control);
    clock_gettime(CLOCK_REALTIME_COARSE, &supervisor->launched); /* the clock of files */
    supervisor->perf = fork();
    if (supervisor->perf == 0)
        become_perf(job, channels, control[1], signal_mask);
    if (supervisor->perf < 0)
        _exit(EXIT_FAILURE);
    close(control[1]);
    close(channels.stream);
    supervisor->control = control[0];
    ping(supervisor);
}

/* Files */

static void start_holding_files(struct supervisor *supervisor)
{
    g_autoptr(GError) error = NULL;
    supervisor->holds_files =
        (is_live(supervisor) || supervisor->job->options->keep_size) && kept_store_create(&error);
    if (error && !is_live(supervisor))
        complain("no copies of the recorded programs are kept: %s", error->message);
    held_files_init(&supervisor->held, supervisor->job->id);
    struct rlimit descriptors;
    getrlimit(RLIMIT_NOFILE, &descriptors);
    descriptors.rlim_cur = descriptors.rlim_max;
    setrlimit(RLIMIT_NOFILE, &descriptors);
}

static GArray *list_recorded_processes(const struct supervisor *supervisor)
{
    if (supervisor->job->options->all_cpus)
        return process_list_all();
    g_autoptr(GArray) roots = process_children(getpid());
    g_array_append_vals(roots, supervisor->job->pids->data, supervisor->job->pids->len);
    return process_descendants(roots, getppid());
}

static int64_t processor_time(void)
{
    return (int64_t)clock() * G_USEC_PER_SEC / CLOCKS_PER_SEC;
}

static void look_at_processes(struct supervisor *supervisor)
{
    const int64_t before = processor_time();
    g_autoptr(GArray) pids = list_recorded_processes(supervisor);
    held_files_update(&supervisor->held, pids, !is_live(supervisor));
    supervisor->next_look = g_get_monotonic_time() + (processor_time() - before) * REST_FACTOR;
}

static void save_files(struct supervisor *supervisor)
{
    const struct perf_job *job = supervisor->job;
    struct stat recording;
    if (stat(job->output, &recording) != 0 || recording.st_mtime < supervisor->launched.tv_sec ||
        !(S_ISREG(recording.st_mode) || S_ISDIR(recording.st_mode)))
        return;
    g_autoptr(GError) error = NULL;
    if (!keep_copies(&supervisor->held, job->output, supervisor->launched, job->options->keep_size, &error))
        complain("%s", error->message);
}

/* Events */

static void note_last_time(struct perf_state *state)
{
    if (state->first_time && !state->last_time)
        state->last_time = (uint64_t)g_get_monotonic_time() * 1000;
}

/* perf finishes its file, and passes the signal on to its command. */
static void stop_perf(struct supervisor *supervisor)
{
    if (supervisor->state.has_ended || supervisor->kill_time)
        return;
    note_last_time(&supervisor->state);
    supervisor->state.was_stopped = true;
    supervisor->kill_time = g_get_monotonic_time() + COMMAND_GRACE;
    kill(supervisor->perf, SIGTERM);
}

static void take_order(struct supervisor *supervisor)
{
    char order;
    if (read(supervisor->lifeline, &order, 1) <= 0)
        close_channel(&supervisor->lifeline);
    stop_perf(supervisor);
}

static void take_answer(struct supervisor *supervisor)
{
    char answers[256];
    if (read(supervisor->control, answers, sizeof answers) <= 0) {
        close_channel(&supervisor->control);
    } else if (!supervisor->state.first_time && !supervisor->state.has_ended) {
        note_start(supervisor);
    }
}

/* Orphans become this process's children. So does the command if perf dies before it, and it is then ended
 * as perf would have ended it. */
static void reap_children(struct supervisor *supervisor)
{
    int status;
    for (pid_t child; (child = waitpid(-1, &status, WNOHANG)) > 0;) {
        if (child != supervisor->perf || supervisor->state.has_ended)
            continue;
        supervisor->state.has_ended = true;
        supervisor->state.wait_status = status;
        if (supervisor->command && waitpid(supervisor->command, NULL, WNOHANG) == 0)
            kill(supervisor->command, SIGTERM);
        report_state(supervisor);
    }
}

static void take_signal(struct supervisor *supervisor)
{
    struct signalfd_siginfo info;
    if (read(supervisor->signals, &info, sizeof info) != sizeof info)
        return;
    if (info.ssi_signo == SIGCHLD) {
        reap_children(supervisor);
    } else if (info.ssi_signo == SIGINT && info.ssi_code == SI_KERNEL) {
        /* Ctrl-C has reached perf and the command too, and the command may take its time over it. */
        note_last_time(&supervisor->state);
        supervisor->state.was_stopped = true;
    } else {
        stop_perf(supervisor);
    }
}

static void take_end_of_command(struct supervisor *supervisor)
{
    note_last_time(&supervisor->state);
    close_channel(&supervisor->command_ending);
}

static void find_command(struct supervisor *supervisor)
{
    g_autoptr(GArray) children = process_children(supervisor->perf);
    if (!children->len)
        return;
    supervisor->command = g_array_index(children, pid_t, 0);
    supervisor->command_ending = (int)syscall(SYS_pidfd_open, supervisor->command, 0);
}

static void signal_children(pid_t parent, int number)
{
    g_autoptr(GArray) children = process_children(parent);
    for (guint i = 0; i < children->len; i++)
        kill(g_array_index(children, pid_t, i), number);
}

static void do_what_is_due(struct supervisor *supervisor)
{
    const int64_t now = g_get_monotonic_time();
    if (supervisor->stop_time && now >= supervisor->stop_time && !supervisor->state.was_stopped) {
        supervisor->state.is_time_up = true;
        stop_perf(supervisor);
    }
    if (supervisor->kill_time && now >= supervisor->kill_time)
        signal_children(supervisor->perf, SIGKILL);
    if (supervisor->job->command->len && !supervisor->command)
        find_command(supervisor);
    if (supervisor->holds_files && now >= supervisor->next_look)
        look_at_processes(supervisor);
    if (is_live(supervisor) && supervisor->job->options->wall && supervisor->state.first_time &&
        now >= supervisor->next_ping) {
        supervisor->next_ping = now + TICK;
        ping(supervisor);
    }
}

static int milliseconds_to_wait(const struct supervisor *supervisor)
{
    if (supervisor->state.has_ended)
        return -1;
    const bool has_stop_ahead = supervisor->stop_time && !supervisor->state.was_stopped;
    const int64_t wait = has_stop_ahead ? supervisor->stop_time - g_get_monotonic_time() : TICK;
    return (int)(CLAMP(wait, 0, TICK) + 999) / 1000;
}

static void take_events(struct supervisor *supervisor)
{
    struct pollfd events[] = {{supervisor->control, POLLIN, 0},
                              {supervisor->command_ending, POLLIN, 0},
                              {supervisor->lifeline, POLLIN, 0},
                              {supervisor->signals, POLLIN, 0}};
    static void (*const handlers[])(struct supervisor *) = {take_answer, take_end_of_command, take_order,
                                                            take_signal};
    poll(events, G_N_ELEMENTS(events), milliseconds_to_wait(supervisor));
    for (size_t i = 0; i < G_N_ELEMENTS(events); i++)
        if (events[i].revents)
            handlers[i](supervisor);
}

/* The whole run */

/* Ends everything that `top` started, even a daemon that left the process group. */
static void end_all_children(pid_t perf)
{
    for (int step = 0; step < 100 * GRACE_STEPS && waitpid(-1, NULL, WNOHANG) >= 0; step++) {
        const int number = step < GRACE_STEPS ? SIGTERM : SIGKILL;
        if (step == 0 || step >= GRACE_STEPS) {
            kill(-perf, number);
            signal_children(getpid(), number);
        }
        usleep(GRACE_STEP);
    }
}

static int open_signals(void)
{
    static const int HANDLED[] = {SIGCHLD, SIGINT, SIGTERM, SIGHUP, SIGQUIT};
    sigset_t signals;
    sigemptyset(&signals);
    for (size_t i = 0; i < G_N_ELEMENTS(HANDLED); i++)
        sigaddset(&signals, HANDLED[i]);
    signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &signals, NULL);
    return signalfd(-1, &signals, SFD_CLOEXEC);
}

/* `record` stays in the terminal's foreground, so that its command can use the terminal. Under `top` the
 * files are held for as long as the browser is open. */
void supervisor_run(const struct perf_job *job, struct supervisor_channels channels,
                    const sigset_t *signal_mask)
{
    struct supervisor supervisor = {
        .job = job, .lifeline = channels.lifeline, .signals = open_signals(), .command_ending = -1};
    if (is_live(&supervisor))
        setsid();
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    start_perf(&supervisor, channels, signal_mask);
    start_holding_files(&supervisor);
    while (is_live(&supervisor) ? supervisor.lifeline >= 0 : !supervisor.state.has_ended) {
        if (!supervisor.state.has_ended)
            do_what_is_due(&supervisor);
        const bool was_running = !supervisor.state.has_ended;
        take_events(&supervisor);
        if (was_running && supervisor.state.has_ended && supervisor.holds_files)
            look_at_processes(&supervisor); /* for the maps that were written at exit */
    }
    if (is_live(&supervisor))
        end_all_children(supervisor.perf);
    else if (supervisor.holds_files)
        save_files(&supervisor);
    held_files_deinit(&supervisor.held);
    _exit(EXIT_SUCCESS);
}
