/* Sorts many keys in a few passes, several times faster than by comparing them. Any thread. */
#pragma once

#include <stddef.h>
#include <stdint.h>

struct keyed_value {
    uint64_t key;
    uint32_t value;
};

/* Equal keys keep their order. */
void radix_sort(struct keyed_value *items, size_t count);
