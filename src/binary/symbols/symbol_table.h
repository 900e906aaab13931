/* Function symbols sorted by address, one for each stretch of code. One thread adds and finishes; after that
 * any thread may read. Names are not copied. */
#pragma once

#include "base/containers/arena.h"
#include "binary/symbols/range_map.h"

enum symbol_binding { BINDING_GLOBAL, BINDING_WEAK, BINDING_LOCAL };

struct symbol_candidate {
    const char *name; /* NULL only marks where a symbol without a size must end */
    const char *file; /* of a function that is private to one source file, else NULL */
    uint64_t start;
    uint64_t end; /* without a size, how far it may reach */
    enum symbol_binding binding;
    bool has_size;
    bool old_version;       /* not the version that new programs link to */
    bool is_renamed_static; /* its name is one of several that link-time optimization made of a single one */
};

struct symbol_entry {
    const char *name;
    const char *discriminator;
    struct address_range range;
    bool is_mangled; /* so that a look-up need not fetch the name */
};

struct symbol_table {
    GArray *candidates; /* until it is finished */
    struct symbol_entry *entries;
    uint32_t count;
    struct range_map ranges;
    struct arena names; /* for those that no file holds */
};

void symbol_table_init(struct symbol_table *table);
void symbol_table_deinit(struct symbol_table *table);

static inline void symbol_table_add(struct symbol_table *table, const struct symbol_candidate *candidate)
{
    g_array_append_vals(table->candidates, candidate, 1);
}

void symbol_table_sort(struct symbol_table *table);

/* Chooses among aliases and gives every symbol an end. */
void symbol_table_finish(struct symbol_table *table);

const struct symbol_entry *symbol_table_find(const struct symbol_table *table, uint64_t address);

/* Negative when `left` is the name that a programmer would more likely have written. */
int symbol_candidate_rank(const struct symbol_candidate *left, const struct symbol_candidate *right);
