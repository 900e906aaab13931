/* The inside of struct my_code, for the files of this folder. */
#pragma once

#include "analysis/my_code/my_code.h"
#include "base/containers/key_map.h"
#include "base/threads/refcount.h"

/* A function's lines are not all in its own file: a macro or an include can bring in others. So its sites
 * vote. */
struct function_votes {
    uint32_t for_user;
    uint32_t for_distribution;
    uint32_t for_library;
    uint32_t amendment; /* one more than the index of the last filter that names one of its files; or 0 */
    const char *file;   /* one that is not a library's, or else any; or NULL */
    bool is_resolved;   /* the lines of one of its frames have been looked for */
    uint8_t verdict_plus_one;
};

struct my_code {
    struct refcount refcount;
    struct scope amendments; /* only its filters count, and they all decide what is the user's */
    struct frame_symbols *symbols;
    bool has_paths; /* --my-paths takes the place of the default rule */
    struct key_map verdict_of_file;
    struct key_map origin_of_module;

    uint64_t version; /* of the symbols, when the votes were counted */
    uint32_t function_count;
    struct function_votes *votes;
    bool is_by_executable;   /* no function qualifies by its source */
    const char *description; /* NULL until it is asked for */
};
