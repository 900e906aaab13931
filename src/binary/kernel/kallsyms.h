/* The functions of a kernel and its modules, from text in the form of /proc/kallsyms. Any thread may read. */
#pragma once

#include "binary/symbols/symbol_table.h"

#include <stdio.h>

enum { KERNEL_PAGE_SIZE = 4096 };

struct kallsyms {
    GArray *symbols;       /* of the kernel and of all modules, by address */
    GString *names;        /* end to end */
    GHashTable *extents;   /* from "[module]", or "" for the kernel, to a struct address_range */
    GHashTable *landmarks; /* from the names that recordings relocate by to a uint64_t */
    bool hidden;           /* there are symbols, but every address is zero */
};

/* Lines that make no sense are skipped. NULL if the file cannot be read. */
struct kallsyms *kallsyms_read(FILE *file);
void kallsyms_free(struct kallsyms *kallsyms);

/* The function that holds the address. Its name lasts as long as the list. */
bool kallsyms_find(const struct kallsyms *kallsyms, uint64_t address, struct symbol *symbol);

/* Where the code of "[module]", or with NULL of the kernel, lies. NULL if it has none. */
const struct address_range *kallsyms_extent(const struct kallsyms *kallsyms, const char *module);

/* The address of a symbol such as "_text" or "_stext". */
bool kallsyms_landmark(const struct kallsyms *kallsyms, const char *name, uint64_t *address);
