/* Memory for tables that can grow large and are read at random. Large blocks are mapped on huge pages where
 * the system allows: that saves most of the page faults and TLB misses, which otherwise take a third of the
 * time. Any thread. */
#pragma once

#include <stddef.h>

enum { HUGE_PAGE_SIZE = 2 << 20 };

/* Zeroed, and never NULL. */
void *bulk_alloc(size_t size);
#define BULK_NEW(type, count) ((type *)bulk_alloc(sizeof(type) * (size_t)(count)))

/* For a block whose pages will all be written soon, as a hash table's are. One system call then replaces a
 * fault for each page, or two where a page is read first. */
void *bulk_alloc_resident(size_t size);
size_t bulk_size(const void *block);

/* Keeps the content; what is added is zeroed. Takes NULL too, as does the next. */
void *bulk_grow(void *block, size_t size);
void bulk_free(void *block);
