/* Weights in text, read exactly as fixed-point numbers. Any thread. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct decimal {
    uint64_t units; /* UINT64_MAX when it is too large */
    uint16_t decimals;
    bool was_rounded; /* to MAX_WEIGHT_DECIMALS */
};

/* Takes "12", "0.25" and "1e+06". False for anything else. */
bool decimal_parse(const char *text, size_t length, struct decimal *number);
