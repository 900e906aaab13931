/* A program that is not ELF, such as PE/COFF, read through libbfd. Any thread. */
#pragma once

#include "binary/elf/segment.h"
#include "binary/symbols/symbol_table.h"

struct foreign_file {
    char *path;
    GArray *segments;              /* struct segment */
    struct symbol_table functions; /* finished */
    bool has_dwarf;
};

/* NULL unless libbfd finds code in it. */
struct foreign_file *foreign_file_open(const char *path);
void foreign_file_free(struct foreign_file *file);
