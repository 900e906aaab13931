#include "base/threads/thread.h"

#include <glib.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/prctl.h>

static atomic_uint chosen_jobs;

pthread_t thread_start(void *(*run)(void *), void *data)
{
    static const int faults[] = {SIGBUS, SIGSEGV, SIGFPE, SIGILL, SIGABRT, SIGTRAP};
    sigset_t blocked;
    sigset_t before;
    sigfillset(&blocked);
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++)
        sigdelset(&blocked, faults[i]);
    pthread_sigmask(SIG_BLOCK, &blocked, &before);
    pthread_t thread;
    const int status = pthread_create(&thread, NULL, run, data);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (status != 0)
        g_error("cannot start a thread: %s", g_strerror(status));
    return thread;
}

void thread_set_name(const char *name)
{
    prctl(PR_SET_NAME, name);
}

/* GLib counts the machine's cores, even those that taskset or a container keeps from the process. */
unsigned thread_jobs(void)
{
    const unsigned chosen = atomic_load(&chosen_jobs);
    if (chosen)
        return chosen;
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? MIN((unsigned)CPU_COUNT(&cores), MOST_THREADS)
                                                           : MOST_THREADS;
}

void thread_set_jobs(unsigned jobs)
{
    atomic_store(&chosen_jobs, jobs);
}
