#include "binary/addr2line/child_process.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LONGEST_LINE = 1 << 20, READ_SIZE = 4096 };

/* Its own group keeps the terminal's signals from it, and lets a wrapper script be ended with its children.
 */
static void prepare_child(void *data G_GNUC_UNUSED)
{
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

bool child_process_start(struct child_process *child, const char *const *arguments)
{
    /* A socket, because writing to one whose reader is gone need not raise SIGPIPE. */
    int ends[2];
    *child = (struct child_process){0};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return false;
    const GSpawnFlags flags = G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDERR_TO_DEV_NULL;
    GPid pid;
    const bool started = g_spawn_async_with_fds(NULL, (char **)arguments, NULL, flags, prepare_child, NULL,
                                                &pid, ends[1], ends[1], -1, NULL);
    close(ends[1]);
    if (started)
        *child = (struct child_process){.pid = pid, .socket = ends[0], .received = g_string_new(NULL)};
    else
        close(ends[0]);
    return started;
}

void child_process_stop(struct child_process *child)
{
    if (!child->pid)
        return;
    kill(-child->pid, SIGKILL);
    kill(child->pid, SIGKILL);
    TEMP_FAILURE_RETRY(waitpid(child->pid, NULL, 0));
    close(child->socket);
    g_string_free(child->received, true);
    *child = (struct child_process){.timed_out = child->timed_out};
}

bool child_process_send(struct child_process *child, const char *text)
{
    const size_t size = strlen(text);
    return send(child->socket, text, size, MSG_NOSIGNAL | MSG_DONTWAIT) == (ssize_t)size;
}

static bool receive_more(struct child_process *child, gint64 deadline)
{
    struct pollfd readable = {.fd = child->socket, .events = POLLIN};
    const gint64 left_ms = (deadline - g_get_monotonic_time()) / 1000;
    const int ready = poll(&readable, 1, (int)MAX(left_ms, 0));
    child->timed_out = ready == 0;
    if (ready <= 0)
        return ready < 0 && errno == EINTR;
    char bytes[READ_SIZE];
    const ssize_t size = recv(child->socket, bytes, sizeof bytes, MSG_DONTWAIT);
    if (size > 0)
        g_string_append_len(child->received, bytes, size);
    return size > 0;
}

char *child_process_read_line(struct child_process *child, gint64 deadline)
{
    GString *received = child->received;
    g_string_erase(received, 0, (gssize)child->consumed);
    child->consumed = 0;
    char *newline;
    while (!(newline = memchr(received->str, '\n', received->len)))
        if (received->len > LONGEST_LINE || !receive_more(child, deadline))
            return NULL;
    *newline = '\0';
    child->consumed = (size_t)(newline - received->str) + 1;
    return received->str;
}
