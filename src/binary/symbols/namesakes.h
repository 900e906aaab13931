/* Sorts out the symbols that share a name: clones of one function, and unrelated static functions. */
#pragma once

#include "binary/symbols/symbol_table.h"

/* For a table that is not finished, with each source file's symbols in a row and sharing one `file` pointer.
 * Afterwards a candidate has a `file` only where that tells it from another function, and a clone goes by its
 * function's public name. */
void namesakes_resolve(struct symbol_table *table);
