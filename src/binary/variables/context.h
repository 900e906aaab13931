/* What describing the variables of one function needs, and small questions about its DWARF entries. A context
 * holds a borrowed reader, so it belongs to one thread. */
#pragma once

#include "base/containers/arena.h"
#include "binary/dwarf/reader.h"
#include "binary/machine_code.h"

enum dialect { DIALECT_C, DIALECT_CPP, DIALECT_OTHER };

struct variable_context {
    struct binary *binary;
    struct dwarf_reader *reader;
    struct arena *arena;
    struct machine machine;
    Dwarf_Die function;
    enum dialect dialect;
};

/* For the function that holds `address`. False, with nothing to undo, if DWARF has none. */
bool variable_context_init(struct variable_context *context, struct binary *binary, uint64_t address,
                           struct arena *arena);
void variable_context_deinit(struct variable_context *context);

/* A printable copy in the context's arena. NULL stays NULL. */
const char *variable_context_keep(const struct variable_context *context, const char *text);

/* The entry's DW_AT_type; `type` may be the entry itself. False for void. */
bool debug_entry_type(Dwarf_Die *entry, Dwarf_Die *type);
/* The same without typedefs and qualifiers. */
bool debug_entry_real_type(Dwarf_Die *entry, Dwarf_Die *type);
bool debug_entry_number(Dwarf_Die *entry, unsigned attribute, uint64_t *number);

/* A parameter or a local, but not the declaration of a global. */
bool debug_entry_is_variable(Dwarf_Die *entry);
/* A block or an inlined function. */
bool debug_entry_is_scope(Dwarf_Die *entry);
/* A struct, class or union. */
bool debug_entry_is_record(Dwarf_Die *entry);
/* A pointer or a reference. */
bool debug_entry_is_pointer(Dwarf_Die *entry);

/* Steps to the next sibling. Unlike dwarf_siblingof, it never goes back in a damaged file. */
bool debug_entry_next(Dwarf_Die *entry);
