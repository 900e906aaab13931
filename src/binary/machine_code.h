/* A binary's instructions and call frame information, for the disassembler and the unwinder. Any thread. */
#pragma once

#include "binary/binary.h"

#include <elfutils/libdw.h>

struct machine {
    uint16_t elf_machine; /* EM_NONE without an ELF file */
    bool is_64_bit;
    bool big_endian;
};

struct machine binary_machine(struct binary *binary);
bool binary_is_go(struct binary *binary);
/* The address at which the program starts, or 0. */
uint64_t binary_entry_point(struct binary *binary);

/* The bytes from `address` to the end of its segment, or NULL. */
const uint8_t *binary_code_at(struct binary *binary, uint64_t address, size_t *size);

/* The frame state at an address, from .eh_frame or else .debug_frame. libdw's CFI objects are not
 * thread-safe, so `use` runs under the binary's lock and must not keep `frame`. Reads neither symbols nor
 * other DWARF. False, without a call, where there is none. */
bool binary_with_frame(struct binary *binary, uint64_t address, void (*use)(Dwarf_Frame *frame, void *data),
                       void *data);
