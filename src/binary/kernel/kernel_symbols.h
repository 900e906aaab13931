/* The part of a kallsyms list that fits a recorded kernel or kernel module, moved to where that was loaded.
 * Any thread. */
#pragma once

#include "binary/files/search_miss.h"
#include "binary/state/library.h"

struct kernel_symbols {
    const struct kallsyms *kallsyms; /* NULL when none fits */
    char *path;
    struct address_range extent; /* in the list's addresses */
    uint64_t shift;              /* from the recording's addresses to the list's */
};

bool kernel_symbols_init(struct kernel_symbols *symbols, struct binary_library *library,
                         const struct code_source *source, struct search_miss *miss);
void kernel_symbols_deinit(struct kernel_symbols *symbols);

bool kernel_symbols_find(const struct kernel_symbols *symbols, uint64_t address, struct symbol *symbol);
