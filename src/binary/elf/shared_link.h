/* How a debug file names the file that dwz moved part of it into: by .gnu_debugaltlink, or by DWARF 5's
 * .debug_sup. Any thread. */
#pragma once

#include "binary/elf/elf_file.h"

struct shared_link {
    const char *path;   /* NULL when there is no link */
    struct build_id id; /* not known when the link is damaged */
    bool is_dwarf_5;
};

struct shared_link shared_link_read(const struct elf_file *file);

/* The id that links to this file have. */
struct build_id shared_link_id_of(const struct elf_file *file);
