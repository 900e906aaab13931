/* Names that an edit elsewhere can change: compilers number closures in the order of the source, and
 * runtimes put a function's line into its name. Any thread. */
#pragma once

/* The name without such numbers, as "main.run.func" for "main.run.func2". The caller frees it. */
char *name_without_numbering(const char *name);
