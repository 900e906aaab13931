/* Steps through a function's instructions from its start, and stops at each call and jump. On x86 only that
 * tells an instruction from bytes that look like one. A walk belongs to one thread. */
#pragma once

#include "binary/binary.h"

enum branch_operand {
    OPERAND_NONE,     /* the instruction is no branch */
    OPERAND_DIRECT,   /* `target` is where it goes */
    OPERAND_SLOT,     /* `target` is the address of a pointer to where it goes */
    OPERAND_COMPUTED, /* where it goes depends on a register */
    OPERAND_ADDRESS,  /* it goes nowhere, but takes the address `target`, as an ifunc's resolver does */
};

struct branch {
    uint64_t last_byte;
    uint64_t target;
    enum branch_operand operand;
    bool is_call;
};

struct branch_walk {
    const uint8_t *code; /* at `address` */
    uint64_t address;
    uint64_t end;
    bool is_x86;
    bool failed;        /* there is no code, or some that cannot be decoded */
    uint64_t pages[32]; /* what ADRP last put into each register */
};

void branch_walk_init(struct branch_walk *walk, struct binary *binary, struct address_range function);
bool branch_walk_next(struct branch_walk *walk, struct branch *branch);

/* The call that a return address follows; false if there is none. It walks the function only if the bytes
 * before the address can be read as more than one call. */
bool branch_find_call_before(struct binary *binary, uint64_t return_address, struct branch *call);
