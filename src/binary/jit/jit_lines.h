/* The source lines of one compiled function, from a jitdump's JIT_CODE_DEBUG_INFO record. */
#pragma once

#include "base/containers/string_pool.h"
#include "base/cursor.h"
#include "binary/binary.h"
#include "binary/jit/v8_positions.h"

/* It holds from its offset in the code up to the next one's. */
struct jit_line {
    uint32_t offset;
    uint32_t line;
    const char *file; /* NULL where it cannot be read */
};

/* Those that depart from the specification. */
enum jit_writer { JIT_OTHER, JIT_V8, JIT_LLVM };

struct jit_lines_input {
    struct cursor entries; /* the record after its address: the count, and then the entries */
    struct address_range code;
    const char *function_name;
    enum jit_writer writer;
    struct v8_positions *positions; /* of the whole dump */
};

/* Appends struct jit_line to `lines`, in the order of their offsets. File names go into `names`. */
void jit_lines_read(struct jit_lines_input input, struct string_pool *names, GArray *lines);

/* NULL before the first. */
const struct jit_line *jit_lines_find(const struct jit_line *lines, uint32_t count, uint32_t offset);
