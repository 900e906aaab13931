/* A jitdump file, jit-PID.dump: each function that a JIT compiled, with its time, address, code and lines.
 * The format is that of jitdump-specification.txt in perf's documentation. Any thread; what these return
 * lives as long as the dump.
 *
 * An address can hold several functions in turn, so code is known by a place instead: the function's number,
 * from 1, in the upper half, and the offset into its code in the lower.
 */
#pragma once

#include "binary/binary.h"

struct jit_dump;

/* From `time` on, a function's code is at `addresses`. */
struct jit_load {
    uint64_t time;
    struct address_range addresses;
    uint64_t place; /* of its first byte */
};

struct jit_dump_header {
    uint16_t elf_machine;
    bool big_endian;
    bool counts_cycles; /* its times are the processor's own, and not nanoseconds */
    uint64_t time;      /* about when the file was made; 0 until it has a record */
};

/* `path` is the recorded one. */
struct jit_dump *jit_dump_new(const char *path);
/* Takes NULL too. */
void jit_dump_free(struct jit_dump *dump);

/* Takes the whole file as it is now, and reads the records that are new. `bytes` must stay until the next
 * call. False if it is no jitdump, or has a record that cannot be stepped over; what came before that stays.
 */
bool jit_dump_update(struct jit_dump *dump, const uint8_t *bytes, size_t size);

struct jit_dump_header jit_dump_header(struct jit_dump *dump);
/* In the order of the file. False past the last. */
bool jit_dump_load(struct jit_dump *dump, uint32_t index, struct jit_load *load);

bool jit_dump_find(struct jit_dump *dump, uint64_t place, struct symbol *symbol);
/* False if no entry covers the place. One that cannot be read gives a NULL file. */
bool jit_dump_line(struct jit_dump *dump, uint64_t place, const char **file, uint32_t *line);
/* The bytes from `place` to the end of its function, or NULL. */
const uint8_t *jit_dump_code(struct jit_dump *dump, uint64_t place, size_t *size);
