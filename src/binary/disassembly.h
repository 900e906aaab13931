/* Instructions as text, through libopcodes. Any thread. */
#pragma once

#include "base/containers/arena.h"
#include "binary/binary.h"
#include "binary/instruction.h"

/* Appends a struct instruction to `instructions` for all of `range`, with strings in `arena`. The error
 * says why there are none: no code in the file, or an architecture that the library lacks. */
bool binary_disassemble(struct binary *binary, struct address_range range, enum assembly_syntax syntax,
                        struct arena *arena, GArray *instructions, GError **error);
