#include "cli/commands.h"

#include "cli/perf_command.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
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

    sigset_t restored;
    sigemptyset(&restored);
    sigaddset(&restored, SIGPIPE);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &before);
    posix_spawnattr_setsigdefault(&attributes, &restored);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    pid_t perf;
    const int status = posix_spawnp(&perf, words[0], NULL, &attributes, words, environ);
    posix_spawnattr_destroy(&attributes);
    const int ending = status == 0 ? await_perf(perf, &signals) : 0;
    sigprocmask(SIG_SETMASK, &before, NULL);
    if (ending)
        raise(ending);
    return status == 0 || error_set(error, "perf: %s", g_strerror(status));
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
    g_autoptr(GPtrArray) words = perf_command_new(options, output, none, none, error);
    struct stat before = {0};
    stat(output, &before);
    if (!words || !run_perf((char *const *)words->pdata, error))
        return false;
    if (!was_written(output, &before))
        return error_set(error, "perf recorded nothing; its message is above");
    g_ptr_array_set_size(options->operands, 0);
    g_ptr_array_add(options->operands, (void *)output);
    return command_browse(invocation, error);
}
