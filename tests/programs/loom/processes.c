/* The argument chooses something that a process can do to make its stacks hard to read. */
#include "loom.h"

#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static volatile unsigned long sink;

CALLED void forked(void)
{
    if (fork() == 0)
        sink = spin(sink);
    else
        wait(NULL);
}

static void handler(int number)
{
    sink = spin((unsigned long)number);
}

CALLED void signalled(void)
{
    signal(SIGUSR1, handler);
    raise(SIGUSR1);
}

static void *named_thread(void *name)
{
    prctl(PR_SET_NAME, name);
    sink = spin(sink);
    return NULL;
}

CALLED void threads(void)
{
    char *names[] = {"warp", "[weft 1] a: 2"};
    for (int i = 0; i < 2; i++) {
        pthread_t thread;
        pthread_create(&thread, NULL, named_thread, names[i]);
        pthread_join(thread, NULL);
    }
}

CALLED void plug_in(const char *path, const char *name)
{
    void *library = dlopen(path, RTLD_NOW);
    sink = ((unsigned long (*)(unsigned long))dlsym(library, name))(sink);
    dlclose(library);
}

CALLED void plugins(void)
{
    plug_in("./wool.so", "wool");
    plug_in("./silk.so", "silk");
}

CALLED void vdso(void)
{
    struct timespec now;
    for (int i = 0; i < PICKS / 4; i++)
        clock_gettime(CLOCK_MONOTONIC, &now);
}

CALLED void sink_deeper(int depth)
{
    volatile char ballast[128] = {0};
    if (depth)
        sink_deeper(depth - 1);
    else
        sink = spin(sink);
    sink += (unsigned long)ballast[0];
}

CALLED void deep(void)
{
    sink_deeper(400);
}

int main(int count, char **arguments)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } acts[] = {{"forked", forked},   {"signalled", signalled}, {"threads", threads},
                {"plugins", plugins}, {"vdso", vdso},           {"deep", deep}};
    for (size_t i = 0; count > 1 && i < sizeof acts / sizeof *acts; i++)
        if (strcmp(arguments[1], acts[i].name) == 0)
            acts[i].run();
    return 0;
}
