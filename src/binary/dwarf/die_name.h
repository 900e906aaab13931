/* The names of functions in DWARF. For the thread that holds the reader. */
#pragma once

#include "binary/dwarf/unit.h"

/* Of a function or an inlined instance in `unit`: the mangled name or, lacking one, the name with the scopes
 * around it, where a lambda is "{lambda at file.cpp:12}". Equal names give equal pointers, which live as long
 * as the binary. NULL when it has none. */
const char *die_function_name(struct dwarf_reader *reader, struct dwarf_unit *unit, Dwarf_Die *die);

/* Whether it may be a C++ function whose mangled name is not given. gcc leaves it out for all that other
 * units cannot call. */
bool die_lacks_linkage_name(Dwarf_Die *die);
/* For such a function: its name with the types of its parameters, where a lambda is "{lambda#2}". */
const char *die_function_signature(struct dwarf_reader *reader, struct dwarf_unit *unit, Dwarf_Die *die);

/* Where the function is declared or, if it does not say, its class. */
struct outline_line die_defining_line(struct dwarf_reader *reader, struct dwarf_unit *unit, Dwarf_Die *die);

struct rust_closure {
    const char *numbers; /* its own and those of the closures around it; NULL if each is the first */
    bool has_siblings;
};

struct rust_closure die_rust_closure(struct dwarf_reader *reader, Dwarf_Die *die);
