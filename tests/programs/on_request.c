/* Says that it is ready, and then works once for each line of its input, in a function named by -DWORK. */
#include <stdio.h>

static volatile unsigned long sink;

static __attribute__((noinline)) void WORK(void)
{
    for (unsigned long i = 0; i < 100000000; i++)
        sink += i;
}

int main(void)
{
    char line[16];
    while (puts("ready") >= 0 && fflush(stdout) == 0 && fgets(line, sizeof line, stdin))
        WORK();
    return 0;
}
