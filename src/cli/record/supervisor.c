#include "cli/record/supervisor.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { GRACE_STEPS = 10, STEP_MICROSECONDS = 5000, LONGEST_MESSAGE = 400, EXIT_NOT_RUN = 127 };

G_NORETURN static void become_command(char *const *words, int output, int messages)
{
    setpgid(0, 0);
    signal(SIGCHLD, SIG_DFL);
    signal(SIGPIPE, SIG_DFL);
    signal(SIGXFSZ, SIG_DFL);
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(output, STDOUT_FILENO);
    dup2(messages, STDERR_FILENO);
    execvp(words[0], words);
    _exit(EXIT_NOT_RUN);
}

/* Orphans become this process's children, even those that left the group. */
static void signal_children(int number)
{
    g_autofree char *path = g_strdup_printf("/proc/self/task/%d/children", getpid());
    g_autofree char *list = NULL;
    if (!g_file_get_contents(path, &list, NULL, NULL))
        return;
    char *at = list;
    for (long child; (child = strtol(at, &at, 10)) > 0;)
        kill((pid_t)child, number);
}

static bool has_children(void)
{
    return waitpid(-1, NULL, WNOHANG) >= 0;
}

G_NORETURN static void supervise(char *const *words, int lifeline, int output, int messages)
{
    setsid();
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    signal(SIGCHLD, SIG_IGN); /* the kernel then reaps them */
    const pid_t command = fork();
    if (command == 0)
        become_command(words, output, messages);
    close(output);
    for (char byte; read(lifeline, &byte, 1) < 0 && errno == EINTR;)
        continue;
    for (int step = 0; command > 0 && has_children(); step++) {
        const int number = step < GRACE_STEPS ? SIGTERM : SIGKILL;
        if (step == 0 || step >= GRACE_STEPS) {
            kill(-command, number);
            signal_children(number);
        }
        usleep(STEP_MICROSECONDS);
        if (step > 100 * GRACE_STEPS)
            break; /* what is left is not ours to kill */
    }
    _exit(EXIT_SUCCESS);
}

bool supervisor_start(struct supervisor *supervisor, char *const *words, GError **error)
{
    int lifeline[2];
    int output[2];
    supervisor->messages = memfd_create("messages", MFD_CLOEXEC);
    if (supervisor->messages < 0 || pipe2(lifeline, O_CLOEXEC) != 0 || pipe2(output, O_CLOEXEC) != 0 ||
        (supervisor->pid = fork()) < 0)
        return error_set(error, "cannot start %s: %s", words[0], g_strerror(errno));
    if (supervisor->pid == 0) {
        close(lifeline[1]);
        close(output[0]);
        supervise(words, lifeline[0], output[1], supervisor->messages);
    }
    close(lifeline[0]);
    close(output[1]);
    supervisor->lifeline = lifeline[1];
    supervisor->output = output[0];
    return true;
}

void supervisor_stop(struct supervisor *supervisor)
{
    close(supervisor->lifeline);
    waitpid(supervisor->pid, NULL, 0);
}

char *supervisor_messages(const struct supervisor *supervisor)
{
    char *text = g_malloc0(LONGEST_MESSAGE + 1);
    if (pread(supervisor->messages, text, LONGEST_MESSAGE, 0) < 0)
        text[0] = '\0';
    return g_strstrip(g_strdelimit(text, "\n\t", ' '));
}
