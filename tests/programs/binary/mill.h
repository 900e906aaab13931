/* Two levels of inlining. The label lets a test find the innermost code without reading DWARF. */
#pragma once

#define INLINE static inline __attribute__((always_inline))
#define OUT_OF_LINE __attribute__((noinline))

extern volatile int flour;

INLINE void crush(int grain) /* @crush_declared */
{
    flour += grain;                                  /* @crush_first */
    __asm__ volatile("stone%=: nop" : : : "memory"); /* @stone */
    flour += 1;                                      /* @crush_last */
}

INLINE void grind(int grain) /* @grind_declared */
{
    flour ^= 3;   /* @grind_first */
    crush(grain); /* @crush_call */
    flour ^= 5;   /* @grind_last */
}
