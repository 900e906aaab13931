#include "import/perf/record_copies.h"

#include <string.h>

enum { BLOCK_SIZE = 1 << 20 };

/* It is aligned to its size, so a copy's address says which block it is in. */
struct copy_block {
    size_t copy_count;
    uint8_t bytes[BLOCK_SIZE - sizeof(size_t)];
};

void record_copies_deinit(struct record_copies *copies)
{
    g_aligned_free(copies->filling);
    g_slist_free_full(copies->spare, g_aligned_free);
}

static void begin_block(struct record_copies *copies)
{
    copies->used = 0;
    if (copies->filling && !copies->filling->copy_count)
        return;
    copies->filling = copies->spare ? copies->spare->data : g_aligned_alloc(1, BLOCK_SIZE, BLOCK_SIZE);
    copies->spare = g_slist_delete_link(copies->spare, copies->spare);
    copies->filling->copy_count = 0;
}

const uint8_t *record_copies_add(struct record_copies *copies, const uint8_t *bytes, uint16_t size)
{
    if (G_UNLIKELY(!copies->filling || copies->used + size >= sizeof copies->filling->bytes))
        begin_block(copies);
    uint8_t *copy = copies->filling->bytes + copies->used;
    copies->used += (size + sizeof(uint64_t) - 1) / sizeof(uint64_t) * sizeof(uint64_t);
    copies->filling->copy_count++;
    return memcpy(copy, bytes, size);
}

void record_copies_release(struct record_copies *copies, const uint8_t *copy)
{
    struct copy_block *block = (struct copy_block *)(copy - (uintptr_t)copy % BLOCK_SIZE);
    if (--block->copy_count == 0 && block != copies->filling)
        copies->spare = g_slist_prepend(copies->spare, block);
}
