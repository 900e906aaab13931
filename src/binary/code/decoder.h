/* libopcodes over a piece of memory. A decoder belongs to one thread, and takes the libbfd lock itself. */
#pragma once

#include "binary/code/instruction_set.h"

/* Stands for `address` in a decoded text. */
#define DECODED_ADDRESS_MARK '\1'

struct decoder;

struct decoded {
    uint32_t size;    /* at least 1 */
    const char *text; /* with single spaces between its words; valid until the next call */
    uint64_t address;
};

/* `bytes` holds the code of `range`. NULL if the library lacks the instruction set. */
struct decoder *decoder_new(const struct instruction_set *set, bool big_endian, const uint8_t *bytes,
                            struct address_range range);
void decoder_free(struct decoder *decoder);

/* Only x86 has two syntaxes. */
struct decoded decoder_decode(struct decoder *decoder, uint64_t address, enum assembly_syntax syntax);
