/* Time in functions that hide their callers: through the C library, a frameless leaf and a tail call. */
#include <stdlib.h>
#include <string.h>

#define NOINLINE __attribute__((noinline))

static char from[1 << 16], to[1 << 16];
volatile size_t sink;

NOINLINE void frameless(void)
{
    for (long i = 0; i < 120000000; i++)
        __asm__ volatile("");
}

NOINLINE void middle(void)
{
    frameless(); /* hides middle */
    sink += (size_t)rand();
}

NOINLINE void copy_rows(void)
{
    for (int i = 0; i < 30000; i++) {
        sink += strlen(from) + 1;
        memcpy(to, from, sizeof to - (sink & 1)); /* hides copy_rows */
    }
}

NOINLINE void last_stop(void)
{
    for (volatile long i = 0; i < 90000000; i++) {
    }
    sink += (size_t)rand(); /* so that it has a frame */
}

NOINLINE void passes_on(void)
{
    sink++;
    last_stop(); /* hides passes_on */
}

int main(int count, char **words)
{
    from[0] = count > 1 ? *words[1] : 0;
    middle();
    copy_rows();
    passes_on();
    return to[0];
}
