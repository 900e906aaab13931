#include "base/containers/arena.h"

#include "base/containers/bulk.h"

#include <stdint.h>
#include <string.h>

enum { SMALLEST_BLOCK = 1024, LARGEST_BLOCK = 2 * HUGE_PAGE_SIZE - 1024 };

struct arena_block {
    struct arena_block *previous;
    uint64_t bytes[];
};

void arena_deinit(struct arena *arena)
{
    while (arena->blocks) {
        struct arena_block *block = arena->blocks;
        arena->blocks = block->previous;
        bulk_free(block);
    }
    *arena = (struct arena){0};
}

static void add_block(struct arena *arena, size_t at_least)
{
    arena->block_size = CLAMP(arena->block_size * 2, SMALLEST_BLOCK, LARGEST_BLOCK);
    const size_t size = MAX(arena->block_size, at_least);
    struct arena_block *block = bulk_alloc(sizeof *block + size);
    block->previous = arena->blocks;
    arena->blocks = block;
    arena->next = (char *)block->bytes;
    arena->left = size;
}

void *arena_alloc(struct arena *arena, size_t size, size_t alignment)
{
    size_t padding = -(uintptr_t)arena->next & (alignment - 1);
    if (G_UNLIKELY(!arena->next || size + padding > arena->left)) {
        add_block(arena, size);
        padding = 0;
    }
    char *start = arena->next + padding;
    arena->next = start + size;
    arena->left -= size + padding;
    return start;
}

void *arena_copy(struct arena *arena, const void *bytes, size_t size)
{
    void *copy = arena_alloc(arena, size, sizeof(uint64_t));
    return size ? memcpy(copy, bytes, size) : copy;
}

const char *arena_text(struct arena *arena, const char *text, size_t length)
{
    char *copy = arena_alloc(arena, length + 1, 1);
    return length ? memcpy(copy, text, length) : copy;
}

const char *arena_string(struct arena *arena, const char *string)
{
    return string ? arena_text(arena, string, strlen(string)) : NULL;
}

const char *arena_printf(struct arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return arena_string(arena, text);
}
