/* Starts loading memory that will soon be read. */
#pragma once

#include <stddef.h>

enum { CACHE_LINE_SIZE = 64, PREFETCH_LEAD = 1024 };

/* GCC deletes calls of a function that only prefetches, as having no effect. The empty asm is one. */
static inline void prefetch(const void *address)
{
    __builtin_prefetch(address);
    __asm__ volatile("");
}

/* For what is read once, so that it does not push other things out of the caches. */
static inline void prefetch_once(const void *address)
{
    __builtin_prefetch(address, 0, 0);
    __asm__ volatile("");
}

/* For a loop that moves on by about that many lines a turn. The processor's own guess stops at each page. */
static inline void prefetch_ahead(const void *address, int lines)
{
    for (int line = 0; line < lines; line++)
        prefetch((const char *)address + PREFETCH_LEAD + (ptrdiff_t)line * CACHE_LINE_SIZE);
}

/* Also takes the line from the core that last read it. Compilers use this instruction only under a flag,
 * though every x86-64 accepts it. */
static inline void prefetch_for_writing(const void *address)
{
#ifdef __x86_64__
    __asm__ volatile("prefetchw (%0)" : : "r"(address));
#else
    __builtin_prefetch(address, 1);
    __asm__ volatile("");
#endif
}
