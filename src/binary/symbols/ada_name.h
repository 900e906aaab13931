/* GNAT's names, as "pkg__proc" for Pkg.Proc. C has such names too, so they are decoded only in a program that
 * GNAT built. Any thread. */
#pragma once

#include "binary/symbols/symbol_table.h"

/* NULL if it is not such a name. An overload keeps its number, as "pkg.proc#2". The caller frees the result.
 */
char *ada_name_decode(const char *name);

/* Decodes the names of a table that is not finished, if it is from such a program. */
void ada_names_decode(struct symbol_table *table);
