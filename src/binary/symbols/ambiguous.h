/* The symbols whose names do not identify their functions, and the labels that they are given. One thread
 * finds them; after that any thread may use it. */
#pragma once

#include "base/containers/key_map.h"
#include "base/containers/tuple_table.h"
#include "binary/function_label.h"
#include "binary/symbols/symbol_table.h"

#include <pthread.h>
#include <stdatomic.h>

struct ambiguous_symbol {
    bool is_renamed_static; /* it may be any of several static functions of one name */
    /* Functions that share this code, unless their names are only aliases. None, or all of them. */
    uint32_t twin_count;
    const struct symbol_candidate *twins;
    _Atomic(const struct function_label *) label;
};

struct ambiguous_symbols {
    struct key_map by_start;
    GPtrArray *symbols;
    struct arena storage;

    pthread_mutex_t lock; /* for the rest */
    struct tuple_table labels;
    GHashTable *origins; /* see dwarf/labels.c */
    GHashTable *by_stem; /* NULL at first; from a name without suffixes to a GPtrArray of symbol entries */
};

/* For a table that namesakes_resolve has seen, before it is finished. */
struct ambiguous_symbols *ambiguous_symbols_new(struct symbol_table *table, bool linker_folds_code);
/* Takes NULL too, as does the next. */
void ambiguous_symbols_free(struct ambiguous_symbols *ambiguous);

struct ambiguous_symbol *ambiguous_symbols_find(const struct ambiguous_symbols *ambiguous, uint64_t start);

/* Equal labels get one address. Their strings are compared by address. */
const struct function_label *ambiguous_symbols_intern(struct ambiguous_symbols *ambiguous,
                                                      struct function_label label);

/* The entries of the finished table that have this name, apart from suffixes; or NULL. */
const GPtrArray *ambiguous_symbols_named(struct ambiguous_symbols *ambiguous,
                                         const struct symbol_table *table, const char *name);
