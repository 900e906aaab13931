/* V8 gives inlined code the callee's line and column, but the caller's path. Its baseline compiler inlines
 * nothing, so the code from that tells which script has which positions. One thread at a time. */
#pragma once

#include "base/containers/key_map.h"

#include <glib.h>
#include <stdbool.h>

/* Zero-initialize it. */
struct v8_positions {
    struct key_map compiled;   /* a set: hashes of the names of functions with baseline code */
    struct key_map of_scripts; /* a set: hashes of a script and a position in it */
    struct key_map owner;      /* from a position to an index into `paths`, or SEVERAL_SCRIPTS */
    struct key_map number_of_path;
    GPtrArray *paths;
};

void v8_positions_deinit(struct v8_positions *positions);

/* One piece of compiled code. */
struct v8_code {
    const char *path; /* its address identifies the script; NULL for Node's own */
    bool is_optimized;
    bool has_baseline;
};

struct v8_code v8_positions_begin(struct v8_positions *positions, const char *function_name,
                                  const char *path);

/* Learns from baseline code. Returns the script that the position is in, or NULL if that is in doubt. */
const char *v8_positions_take(struct v8_positions *positions, const struct v8_code *code, uint32_t line,
                              uint32_t column);
