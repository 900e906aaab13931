#include "base/containers/bulk.h"

#include <glib.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* Before each block. A cache line long, so that it does not shift the block's alignment. */
struct bulk_header {
    size_t size;
    size_t mapped_size; /* 0 for a block from malloc */
    size_t unused[6];
};

static void *map_aligned(size_t size)
{
    char *start =
        mmap(NULL, size + HUGE_PAGE_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED)
        g_error("out of memory");
    const size_t before = -(uintptr_t)start & (HUGE_PAGE_SIZE - 1);
    munmap(start, before);
    munmap(start + before + size, HUGE_PAGE_SIZE - before);
    madvise(start + before, size, MADV_HUGEPAGE);
    return start + before;
}

void *bulk_alloc(size_t size)
{
    enum { LARGEST_PAGE = 1 << 16 };
    const size_t whole = sizeof(struct bulk_header) + size;
    const size_t mapped_size =
        whole < HUGE_PAGE_SIZE ? 0 : (whole + LARGEST_PAGE - 1) & -(size_t)LARGEST_PAGE;
    struct bulk_header *header = mapped_size ? map_aligned(mapped_size) : g_malloc0(whole);
    header->size = size;
    header->mapped_size = mapped_size;
    return header + 1;
}

void *bulk_alloc_resident(size_t size)
{
    enum { SMALLEST_WORTH_A_CALL = 1 << 16 };
    char *block = bulk_alloc(size);
    if (size >= SMALLEST_WORTH_A_CALL) {
        const size_t before = (uintptr_t)block % (size_t)getpagesize();
        madvise(block - before, before + size, MADV_POPULATE_WRITE);
    }
    return block;
}

size_t bulk_size(const void *block)
{
    return block ? ((const struct bulk_header *)block)[-1].size : 0;
}

void *bulk_grow(void *block, size_t size)
{
    void *grown = bulk_alloc(size);
    if (block)
        memcpy(grown, block, bulk_size(block));
    bulk_free(block);
    return grown;
}

void bulk_free(void *block)
{
    struct bulk_header *header = block ? (struct bulk_header *)block - 1 : NULL;
    if (header && header->mapped_size)
        munmap(header, header->mapped_size);
    else
        g_free(header);
}
