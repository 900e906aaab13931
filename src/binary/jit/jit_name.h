/* A JIT compiles one function several times, and marks each name with its tier. Any thread. */
#pragma once

/* What the names of all the tiers of a function have in common. The caller frees it. */
char *jit_name_without_tier(const char *name);
