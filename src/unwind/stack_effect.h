/* What one instruction does to the stack and to the flow of control. For the unwinder's thread. */
#pragma once

#include "binary/binary.h"

enum effect_flow {
    EFFECT_ONWARD,
    EFFECT_CALL,
    EFFECT_JUMP,
    EFFECT_BRANCH, /* to `target`, or onward */
    EFFECT_RETURN,
    EFFECT_STOP, /* it cannot be followed */
};

enum stack_pointer_use {
    SP_ADDS,          /* sp += amount, which is mostly 0 */
    SP_FROM_FP,       /* sp = fp + amount */
    SP_TO_FP,         /* fp = sp + amount */
    SP_UNPREDICTABLE, /* as when it is aligned */
};

/* A register's word on the stack, counted from the stack pointer that the instruction leaves. */
struct stack_access {
    unsigned number;
    int64_t offset;
};

struct stack_effect {
    uint32_t size;
    enum effect_flow flow;
    uint64_t target;
    enum stack_pointer_use use;
    int64_t amount;
    bool stores; /* else the accesses are loads */
    unsigned access_count;
    struct stack_access accesses[2];
};

struct scanned_code {
    const uint8_t *bytes;
    struct address_range range;
    struct decoder *decoder; /* made on first need; the owner frees it */
};

struct stack_effect stack_effect_x86_64(struct scanned_code *code, uint64_t address);
struct stack_effect stack_effect_aarch64(struct scanned_code *code, uint64_t address);
