#pragma once

/* For the innermost loops, where a constant argument removes tests, or a structure stays in registers. */
#define ALWAYS_INLINE inline __attribute__((always_inline))
