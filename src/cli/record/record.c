#include "cli/commands.h"

#include "base/spawn.h"
#include "cli/record/perf_command.h"

#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* Ctrl-C ends the recording, and not this program. Returns the signal that should end this too, or 0. */
static int await_perf(pid_t perf, const sigset_t *signals)
{
    int ending = 0;
    while (waitpid(perf, NULL, WNOHANG) == 0) {
        siginfo_t info;
        const int number = sigwaitinfo(signals, &info);
        /* From the terminal, perf has had it too. */
        if (number > 0 && number != SIGCHLD && info.si_code != SI_KERNEL)
            kill(perf, number == SIGINT ? SIGINT : SIGTERM);
        ending = number == SIGTERM || number == SIGHUP ? number : ending;
    }
    while (sigtimedwait(signals, NULL, &(struct timespec){0}) > 0)
        continue;
    return ending;
}

static bool run_perf(char *const *words, GError **error)
{
    sigset_t signals;
    sigset_t before;
    sigemptyset(&signals);
    static const int awaited[] = {SIGCHLD, SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < G_N_ELEMENTS(awaited); i++)
        sigaddset(&signals, awaited[i]);
    sigprocmask(SIG_BLOCK, &signals, &before);

    pid_t perf;
    const bool has_started = spawn_program(words, &before, STDIN_FILENO, &perf, error);
    const int ending = has_started ? await_perf(perf, &signals) : 0;
    sigprocmask(SIG_SETMASK, &before, NULL);
    if (ending)
        raise(ending);
    return has_started;
}

/* perf exits with the status of the command, so only its file says whether it recorded. */
static bool was_written(const char *path, const struct stat *before)
{
    struct stat after;
    return stat(path, &after) == 0 && after.st_size > 0 &&
           (after.st_ino != before->st_ino || after.st_mtim.tv_sec != before->st_mtim.tv_sec ||
            after.st_mtim.tv_nsec != before->st_mtim.tv_nsec);
}

bool command_record(struct invocation *invocation, GError **error)
{
    struct options *options = &invocation->options;
    const char *output = options->record.output ? options->record.output : "perf.data";
    if (g_str_equal(output, "-"))
        return error_set_usage(error, "record writes a file; to browse a pipe, use top");
    const char *const none[] = {NULL};
    g_auto(GStrv) words = perf_command_new(options, output, none, none, error);
    struct stat before = {0};
    stat(output, &before);
    if (!words || !run_perf(words, error))
        return false;
    if (!was_written(output, &before))
        return error_set(error, "perf recorded nothing; its message is above");
    g_ptr_array_set_size(options->operands, 0);
    g_ptr_array_add(options->operands, (void *)output);
    return command_browse(invocation, error);
}
