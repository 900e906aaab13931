/* What the recorded programs share: work that takes a known share of the samples. */
#pragma once

#define INLINED static inline __attribute__((always_inline))
#define CALLED __attribute__((noinline))

enum { PICKS = 12000000 };

struct cloth {
    unsigned long picks;
    unsigned long pattern;
};

/* A chain of divisions that no compiler can shorten, and that keeps the samples on one line. */
#define KNOT(value, count)                                                                                   \
    for (unsigned long left = (count); left; left--)                                                         \
    (value) = ((value)*6364136223846793005UL + 1) / (left | 1)

/* A compiler gives a leaf no frame unless it keeps something on the stack. */
#define KEEP_FRAME() __asm__ volatile("" : : "r"(__builtin_frame_address(0)))

static CALLED __attribute__((unused)) unsigned long spin(unsigned long value)
{
    KEEP_FRAME();
    KNOT(value, PICKS);
    __asm__ volatile("" : "+r"(value));
    return value;
}
