/* right.c has static functions of the same names, on the same lines. */
#include "common.h"

static NOINLINE void plain(long turns) { SPIN(turns, 1) }
static NOINLINE void constant(long turns) { SPIN(turns, 2) }
static INLINE void inlined(long turns) { SPIN(turns, 3) }
static INLINE void mixed(long turns) { SPIN(turns, 4) }

NOINLINE void left(long turns)
{
    plain(turns);
    constant(TURNS);
    inlined(turns);
    mixed(turns);
    from_header(turns);
}

void (*volatile left_copy)(long) = from_header;

int main(int count, char **words)
{
    left(TURNS + count);
    right(TURNS + count);
    left_copy(TURNS);
    right_copy(TURNS);
    return !words;
}
