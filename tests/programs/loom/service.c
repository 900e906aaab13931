/* Spins in the function NAME: for a moment, or with an argument until it is stopped. */
#include "loom.h"

#include <stdio.h>

CALLED void NAME(int forever)
{
    do {
        for (volatile long i = 0; i < 5L * PICKS; i++)
            continue;
    } while (forever);
}

int main(int argc, char **argv)
{
    (void)argv;
    puts("ready");
    fflush(stdout);
    NAME(argc > 1);
    return 0;
}
