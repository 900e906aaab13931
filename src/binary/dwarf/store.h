/* One binary's DWARF: its sections, the tables that were built from them, and the readers that are not lent
 * out. Tables name entries by offset, so that every reader can use them. Any thread. */
#pragma once

#include "base/threads/once.h"
#include "binary/dwarf/image.h"
#include "binary/dwarf/reader.h"
#include "binary/symbols/range_map.h"

struct dwarf_store {
    struct binary *binary;
    const struct elf_file *file;
    struct dwarf_image *image;
    struct elf_file *shared_file; /* dwz's, or NULL */
    struct dwarf_image *shared_image;
    bool has_dwarf_5_link;
    struct range_map code; /* the executable sections */
    struct unit_index *units;
    struct unit_summary *summary;
    pthread_mutex_t lock;
    GPtrArray *idle_readers;
};

struct dwarf_reader {
    struct dwarf_store *store;
    struct dwarf_handle handle;
    struct dwarf_handle shared_handle;
    Dwarf *on_disk;     /* the file once more, if .dwo files are found from its folder */
    GHashTable *names;  /* by the address of the entry that an inlined instance refers to */
    GHashTable *labels; /* likewise */
    GHashTable
        *copies; /* from the address of a declaration to its range_entry; and the units that are in it */
    GHashTable *children;    /* from the address of an entry to a GArray of its children */
    GHashTable *split_files; /* from a skeleton unit to the one that leads to its .dwo file, or NULL */
    const struct dwarf_unit *last_unit; /* whose whole root was last asked for; or NULL */
    Dwarf_Die last_root;
};

/* Inflates nothing. NULL when the binary has no DWARF that libdw reads. */
struct dwarf_store *binary_dwarf_store(struct binary *binary);
void dwarf_store_free(struct dwarf_store *store);

/* Inflates a set of sections in both files. False, and the binary is damaged, if that fails. */
bool dwarf_store_fill(struct dwarf_store *store, unsigned sections);

/* Like dwarf_reader_borrow, for a caller that needs fewer sections. */
struct dwarf_reader *dwarf_store_lend(struct dwarf_store *store, unsigned sections);

void dwarf_reader_free(void *pointer);

void dwarf_store_report_damage(struct dwarf_store *store, const char *what);

/* Linkers leave the DWARF of discarded code behind, at address 0 or at one that nothing has. */
static inline bool dwarf_store_is_live(const struct dwarf_store *store, uint64_t start)
{
    return range_map_find(&store->code, start);
}
