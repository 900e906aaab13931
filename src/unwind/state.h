/* The registers of the frame being unwound, by DWARF number, and the stack dump behind them. A saved register
 * is noted by its address and read only if a later frame needs it. For the unwinder's thread. */
#pragma once

#include "base/cursor.h"
#include "base/prefetch.h"

#include <glib.h>

enum { REGISTER_COUNT = 33, WORD_SIZE = 8 };

/* Where a register is said to be saved when finding it took a read past the dump. */
#define ADDRESS_PAST_DUMP UINT64_MAX

enum read_status { READ_OK, READ_FAILED, READ_PAST_DUMP };

struct stack_dump {
    const uint8_t *bytes;
    size_t size;
    uint64_t start;
    bool swap;
    size_t likely_end; /* the offset at which the walk before ended, if that was in this stack; else any */
};

struct register_set {
    uint64_t known; /* a bit for each register */
    uint64_t saved; /* known registers whose entry is the address of their value */
    uint64_t entries[REGISTER_COUNT];
};

struct unwind_state {
    struct stack_dump dump;
    uint64_t pc;
    uint64_t sp;
    bool pc_is_exact;       /* not a return address */
    bool sp_is_lower_bound; /* after a frame record that may lie anywhere in its frame */
    bool switched_stacks;
    struct register_set registers;
};

static inline enum read_status stack_dump_find(const struct stack_dump *dump, uint64_t address, size_t size,
                                               const uint8_t **bytes)
{
    if (address < dump->start)
        return READ_FAILED;
    const uint64_t offset = address - dump->start;
    if (offset > dump->size || dump->size - offset < size)
        return READ_PAST_DUMP;
    *bytes = dump->bytes + offset;
    return READ_OK;
}

static inline enum read_status stack_dump_read(const struct stack_dump *dump, uint64_t address,
                                               uint64_t *value)
{
    const uint8_t *bytes = NULL;
    const enum read_status status = stack_dump_find(dump, address, WORD_SIZE, &bytes);
    if (status == READ_OK)
        *value = load_u64(bytes, dump->swap);
    return status;
}

/* Each step needs the one before, so left alone the dump would come in one cache miss at a time. `done` is
 * how many of its bytes have been asked for. */
static inline void stack_dump_prefetch(const struct stack_dump *dump, uint64_t sp, uint64_t *done)
{
    enum { LEAD = 2048 };
    const uint64_t reached = MIN(sp - dump->start, dump->size);
    const uint64_t end = MIN(reached + LEAD, reached <= dump->likely_end ? dump->likely_end : dump->size);
    for (*done = MAX(*done, reached); *done < end; *done += CACHE_LINE_SIZE)
        prefetch_once(dump->bytes + *done);
}

static inline void register_set_value(struct register_set *registers, unsigned number, uint64_t value)
{
    registers->entries[number] = value;
    registers->known |= 1ULL << number;
    registers->saved &= ~(1ULL << number);
}

static inline void register_set_saved(struct register_set *registers, unsigned number, uint64_t address)
{
    registers->entries[number] = address;
    registers->known |= 1ULL << number;
    registers->saved |= 1ULL << number;
}

static inline void register_forget(struct register_set *registers, unsigned number)
{
    registers->known &= ~(1ULL << number);
}

static inline enum read_status register_read(const struct register_set *registers,
                                             const struct stack_dump *dump, uint64_t number, uint64_t *value)
{
    if (number >= REGISTER_COUNT || !(registers->known >> number & 1))
        return READ_FAILED;
    if (registers->saved >> number & 1)
        return stack_dump_read(dump, registers->entries[number], value);
    *value = registers->entries[number];
    return READ_OK;
}
