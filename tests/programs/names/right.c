/* left.c has static functions of the same names, on the same lines. */
#include "common.h"

static NOINLINE void plain(long turns) { SPIN(turns, 5) }
static NOINLINE void constant(long turns) { SPIN(turns, 6) }
static INLINE void inlined(long turns) { SPIN(turns, 7) }
static NOINLINE void mixed(long turns) { SPIN(turns, 8) }

NOINLINE void right(long turns)
{
    plain(turns);
    constant(TURNS + 5);
    inlined(turns);
    mixed(turns);
    from_header(turns);
}

void (*volatile right_copy)(long) = from_header;
