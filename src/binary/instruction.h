/* A disassembled instruction, as a value that any thread may read. */
#pragma once

#include <stdint.h>

enum assembly_syntax { SYNTAX_ATT, SYNTAX_INTEL };
enum instruction_flow { FLOW_ONWARD, FLOW_JUMP, FLOW_CALL };

struct instruction {
    uint64_t address;
    uint32_t size;
    enum instruction_flow flow;
    uint64_t target;          /* of a direct jump or call, else 0 */
    const char *text;         /* a target outside the function is named in it */
    const char *operand_name; /* the name that stands for an address in the text, or NULL */
    const char *member; /* what its memory operand is, such as "b->mix", when that is certain; or NULL */
};
