/* Instructions as text, through libopcodes. Any thread. */
#pragma once

#include "base/containers/arena.h"
#include "binary/binary.h"

enum assembly_syntax { SYNTAX_ATT, SYNTAX_INTEL };
enum instruction_flow { FLOW_ONWARD, FLOW_JUMP, FLOW_CALL };

struct instruction {
    uint64_t address;
    uint32_t size;
    enum instruction_flow flow;
    uint64_t target;    /* of a direct jump or call, else 0 */
    const char *text;   /* a target outside the function is named in it */
    const char *member; /* what its memory operand is, such as "b->mix", when that is certain; or NULL */
};

/* Appends a struct instruction to `instructions` for all of `range`, with strings in `arena`. The error
 * says why there are none: no code in the file, or an architecture that the library lacks. */
bool binary_disassemble(struct binary *binary, struct address_range range, enum assembly_syntax syntax,
                        struct arena *arena, GArray *instructions, GError **error);
