/* Starts loading memory that will soon be read. */
#pragma once

enum { CACHE_LINE_SIZE = 64 };

/* GCC deletes calls of a function that only prefetches, as having no effect. The empty asm is one. */
static inline void prefetch(const void *address)
{
    __builtin_prefetch(address);
    __asm__ volatile("");
}
