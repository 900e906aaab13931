#define NOINLINE __attribute__((noinline))
#define INLINE inline __attribute__((always_inline))
/* Some processors take one cycle a turn. A loop must still get dozens of samples, so that a stray one is no
 * share to speak of. */
#define TURNS 50000000L
/* Loops with different marks are not folded into one. */
#define SPIN(turns, mark) for (volatile long turn = mark; turn < (turns); turn++) {}

static INLINE void from_header(long turns) { SPIN(turns, 9) }

void left(long turns), right(long turns);
extern void (*volatile right_copy)(long);
