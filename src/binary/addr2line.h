/* The addr2line layer: the inline frames, file and line at an address, from whichever back end can read the
 * file. Any thread; threads that ask at once work in parallel. Answers live as long as the binary. */
#pragma once

#include "binary/function_label.h"

enum { MAX_INLINE_LEVELS = 1024 };

struct source_level {
    /* For function_name_parse, which gives it the same signature as the function's own symbol. NULL when
     * not known. Equal pointers mean equal names. */
    const char *linkage_name;
    const char *file; /* the full path, or NULL */
    uint32_t line;    /* of the call in an outer level; 0 when not known */
    bool literal_name;
    const struct function_label *label; /* of an inlined function, if its name is not enough; else NULL */
};

/* Outermost first: level 0 is the function that the code was compiled into. */
struct source_location {
    uint32_t count; /* 0 when nothing is known */
    const struct source_level *levels;
};

/* For two answers of one binary. */
bool source_locations_equal(struct source_location left, struct source_location right);

/* Reads only the unit that holds the address. Asking in address order is fastest. */
struct source_location binary_locate(struct binary *binary, uint64_t address);
