/* Each hidden function has a line that costs nothing, and that a careless look at its calls would blame. */
#include <signal.h>
#include <string.h>
#include <strings.h>
#include <sys/time.h>
#include <unistd.h>

#define NOINLINE __attribute__((noinline))

enum { SIZE = 1 << 16, ROUNDS = 8000 };

static char from[SIZE], to[SIZE];
static volatile size_t small = 8, large = SIZE - 1, sink, signals;

NOINLINE void nothing(void)
{
    __asm__ volatile("");
}

static void (*volatile hook)(void) = nothing;

NOINLINE void compare(void)
{
    sink += (size_t)strcasecmp(from, to);
    hook(); /* decoy for a routine that runs on into another */
    sink++;
}

NOINLINE void append(void)
{
    memmove(to, from, small); /* decoy for a routine that jumps into another */
    sink += (size_t)mempcpy(to, from, large);
    sink++;
}

NOINLINE void send_body(void)
{
    memmove(to, from, large);
    sink++;
}

NOINLINE void send_all(void)
{
    memmove(to, from, small); /* decoy for a tail call */
    send_body();
}

NOINLINE void handler(int number)
{
    for (int i = 0; i < 60000000; i++)
        sink += (size_t)number;
    signals++;
}

NOINLINE void idle(void)
{
    sink += (size_t)getpid(); /* decoy for a signal */
    while (!signals)
        continue;
    sink++;
}

int main(void)
{
    memset(from, 'x', large);
    for (int i = 0; i < ROUNDS; i++) {
        append();
        send_all();
        compare();
    }
    const struct sigaction action = {.sa_handler = handler};
    const struct itimerval timer = {.it_value = {0, 20000}};
    sigaction(SIGALRM, &action, NULL);
    setitimer(ITIMER_REAL, &timer, NULL);
    idle();
    return 0;
}
