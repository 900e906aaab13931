/* Names the struct members that instructions read and write. Any thread. */
#pragma once

#include "base/containers/arena.h"
#include "binary/binary.h"

/* An operand that is a base register plus a constant. Registers go by their DWARF numbers. */
struct memory_access {
    uint64_t address;     /* of the instruction */
    uint32_t instruction; /* for the caller's use */
    unsigned base;
    int64_t displacement;
    uint32_t size;
    bool loads_pointer; /* it copies the operand into all of `destination` */
    unsigned destination;
    bool follows_previous; /* the access before it in the array is the only way to get here */
    const char *member;    /* the answer: "b->mix", or NULL where it is not certain */
};

/* The accesses are those of one function, in address order. */
void memory_accesses_name(struct binary *binary, struct memory_access *accesses, size_t count,
                          struct arena *arena);
