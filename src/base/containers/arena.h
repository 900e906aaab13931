/* Memory for many small things that die together. Zero-initialize it. One thread allocates. */
#pragma once

#include <glib.h>
#include <stddef.h>

struct arena {
    struct arena_block *blocks;
    char *next;
    size_t left;
    size_t block_size;
};

void arena_deinit(struct arena *arena);

/* Zeroed, aligned to `alignment` (a power of two, at most 8), and never NULL. */
void *arena_alloc(struct arena *arena, size_t size, size_t alignment);
#define ARENA_NEW(arena, type, count) ((type *)arena_alloc(arena, sizeof(type) * (count), _Alignof(type)))

void *arena_copy(struct arena *arena, const void *bytes, size_t size);
const char *arena_text(struct arena *arena, const char *text, size_t length);
/* NULL stays NULL. */
const char *arena_string(struct arena *arena, const char *string);
const char *arena_printf(struct arena *arena, const char *format, ...) G_GNUC_PRINTF(2, 3);
