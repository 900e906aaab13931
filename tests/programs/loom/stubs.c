/* Calls a library function so cheap that the linker's stub for it gets samples. Build with -fno-builtin. */
#include "loom.h"

#include <stdlib.h>

static volatile long sink;

CALLED void shuttle(void)
{
    for (long i = 0; i < 5L * PICKS; i++)
        sink = labs(i);
}

int main(void)
{
    shuttle();
    return 0;
}
