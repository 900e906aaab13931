/* Names the addresses in one function's instructions. It belongs to one thread. */
#pragma once

#include "binary/binary.h"

struct address_names {
    struct binary *binary;
    struct address_range range; /* of the instructions */
    char *own_signature;        /* or NULL */
};

void address_names_init(struct address_names *names, struct binary *binary, struct address_range range);
void address_names_deinit(struct address_names *names);

/* These append printable text, or else return false. */
bool address_names_append_call(const struct address_names *names, uint64_t address, GString *text);
/* A jump within the function has no name, which would suggest a call. */
bool address_names_append_jump(const struct address_names *names, uint64_t address, GString *text);
/* A function, a variable, or "name@got". */
bool address_names_append_reference(const struct address_names *names, uint64_t address, GString *text);
