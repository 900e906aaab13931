/* What a search for a file has to tell the user. Zero-initialize it. */
#pragma once

#include "binary/binary.h"

struct search_miss {
    enum binary_state state; /* BINARY_USABLE while nothing is wrong */
    char *problem;           /* why nothing was found, or nothing better; the owner frees it */
};

/* Keeps the most telling cause: damage before a mismatch, and that before a missing file. */
void search_miss_record(struct search_miss *miss, enum binary_state state, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
