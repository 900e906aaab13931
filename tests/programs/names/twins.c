/* Three functions with the same code. Each is on one line, which holds its name. */
#include "common.h"

STORAGE NOINLINE void twin_m(long turns) { SPIN(turns, 0) }
STORAGE NOINLINE void twin_a(long turns) { SPIN(turns, 0) }
STORAGE NOINLINE void twin_z(long turns) { SPIN(turns, 0) }

int main(int count, char **words)
{
    twin_z(TURNS + count);
    twin_a(TURNS + count);
    twin_m(TURNS + count);
    return !words;
}
