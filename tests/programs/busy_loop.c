/* Spends its time under main, cook and the inlined stir, in a thread with the name that it is given. */
#include <sys/prctl.h>

static volatile unsigned long bowl;

static inline __attribute__((always_inline)) void stir(void)
{
    for (unsigned long i = 0; i < 100000000; i++)
        bowl += i;
}

static __attribute__((noinline)) void cook(void)
{
    stir();
}

int main(int count, char **words)
{
    if (count > 1)
        prctl(PR_SET_NAME, words[1]);
    cook();
    return 0;
}
