/* Works, says so, and waits for a signal or the end of its input. */
#include "loom.h"

#include <stdio.h>

static volatile unsigned long sink;

int main(void)
{
    sink = spin(sink);
    puts("woven");
    fflush(stdout);
    getchar();
    return 0;
}
