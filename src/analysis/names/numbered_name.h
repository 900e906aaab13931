/* Names that an edit elsewhere can change: compilers number closures in the order of the source, and
 * runtimes put a function's line into its name. Any thread. */
#pragma once

enum numbering {
    NUMBERING_NONE,
    NUMBERING_OWN,
    NUMBERING_OF_ARGUMENT, /* a template's, as in "sort<main::{lambda#2}>" */
};

/* The name without such numbers, as "main.run.func" for "main.run.func2". A column after a line stays. The
 * caller frees it. */
char *name_without_numbering(const char *name, enum numbering *numbering);
