/* The namespaces, types and functions that an entry lies in. For the thread that holds the reader. */
#pragma once

#include "binary/dwarf/store.h"

enum { MAX_SCOPES = 64 };

struct die_scopes {
    unsigned count;
    Dwarf_Die scopes[MAX_SCOPES]; /* outermost first: the unit, and so on down to the entry's parent */
};

void die_scopes_find(struct dwarf_reader *reader, Dwarf_Die *die, struct die_scopes *found);

/* An array of Dwarf_Die that the reader keeps. */
const GArray *die_children(struct dwarf_reader *reader, Dwarf_Die *parent);

bool die_is_unnamed_class(Dwarf_Die *die);
/* Whether it is the class that gcc makes of a C++ lambda. */
bool die_is_lambda(struct dwarf_reader *reader, Dwarf_Die *die);

/* Numbers the lambdas of one function, class or namespace from 1 in the order of the source, and its other
 * unnamed classes likewise. `around` has the `depth` scopes that the class lies in. */
unsigned die_unnamed_class_number(struct dwarf_reader *reader, Dwarf_Die *class, Dwarf_Die *around,
                                  unsigned depth);
