/* The functions of a unit, and what is inlined into each, by address. Any thread may read a table; building
 * one takes the entries of that thread's reader. */
#pragma once

#include "binary/dwarf/store.h"

/* A function, or an instance of one that is inlined into it. */
struct inline_scope {
    Dwarf_Off offset;
    uint32_t parent;
    uint32_t level; /* 0 for the function */
    uint32_t call_file;
    uint32_t call_line;
    _Atomic(const char *) name;                   /* NULL until it has been asked for */
    _Atomic(const struct function_label *) label; /* likewise, and if it needs none */
};

struct inline_tree {
    struct inline_scope *scopes; /* each before those in it; the function is the first */
    uint32_t count;
    struct range_map ranges; /* to the innermost scope */
};

struct dwarf_function {
    Dwarf_Off offset;
    uint64_t start;         /* of its first range */
    uint32_t twin_plus_one; /* an earlier function with the same start, or 0 */
    _Atomic(struct inline_tree *) tree;
};

struct function_table {
    GArray *functions;
    struct range_map ranges;
};

/* Few functions are defined inside a type or another function, and those hold nearly all of a unit's entries.
 * So they are searched only when an address is not found outside them. */
enum function_search { SEARCH_NAMESPACES, SEARCH_EVERYWHERE, FUNCTION_SEARCH_COUNT };

void function_table_init(struct function_table *table, struct dwarf_store *store, Dwarf_Die *root,
                         enum function_search search);
void function_table_deinit(struct function_table *table);
struct dwarf_function *function_table_find(const struct function_table *table, uint64_t address);
/* The next function whose code a linker made the same, or NULL. */
struct dwarf_function *function_table_twin(const struct function_table *table,
                                           const struct dwarf_function *function);

/* `dwarf` is the handle that the function's unit is in. NULL if its entry cannot be read. */
struct inline_tree *dwarf_function_tree(struct dwarf_function *function, struct dwarf_store *store,
                                        Dwarf *dwarf);

/* Whether functions can be defined below an entry with this tag. */
bool tag_may_hold_functions(int tag);
