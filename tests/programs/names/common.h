#define NOINLINE __attribute__((noinline))
#define INLINE inline __attribute__((always_inline))
#define TURNS 6000000L
/* Loops with different marks are not folded into one. */
#define SPIN(turns, mark) for (volatile long turn = mark; turn < (turns); turn++) {}

static INLINE void from_header(long turns) { SPIN(turns, 9) }

void left(long turns), right(long turns);
extern void (*volatile right_copy)(long);
