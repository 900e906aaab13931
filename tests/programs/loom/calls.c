/* One callee reached both directly and through an inlined function, and a last call that never returns. */
#include "loom.h"

#include <stdlib.h>

static volatile unsigned long sink;

INLINED unsigned long relay(unsigned long value)
{
    return spin(value) + 1;
}

CALLED void twice(void)
{
    const unsigned long first = spin(sink);
    const unsigned long last = relay(first);
    sink = last;
}

CALLED __attribute__((noreturn)) void leave(void)
{
    sink = spin(sink);
    exit(0);
}

CALLED void last_call(void)
{
    leave();
}

int main(void)
{
    twice();
    last_call();
}
