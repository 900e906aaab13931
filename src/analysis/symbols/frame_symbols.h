/* What each frame is: its function and, once asked for, its inline levels and lines. src/symbolize fills it
 * in as answers arrive; analysis reads it and lists the frames whose lines it wants. It belongs to the
 * analysis thread, but its strings can be read anywhere and its ids stay valid. */
#pragma once

#include "analysis/symbols/symbol_ids.h"
#include "base/containers/key_map.h"
#include "profile/profile.h"

/* The same in every build of a module, so that two profiles can be merged and compared. */
BEGIN_INTERNED_KEY
struct function_identity {
    const char *signature;
    const char *module;
    const char *discriminator; /* tells apart functions that have one signature; or NULL */
};
END_INTERNED_KEY

/* The brief name of a Rust closure has its line in place of this. */
#define RUST_CLOSURE_SUFFIX "{{closure}}"

struct function {
    struct function_identity identity;
    const char *name; /* the brief one, until an overload needs it to be the signature */
    const char *brief;
    const char *old_brief;  /* of a Rust closure, if an earlier build has it on another line; else NULL */
    module_id brief_module; /* the build that `brief` is of */
    module_id module;       /* the first that it was met in */
    bool is_kernel;
    uint8_t category_plus_one; /* 0 until analysis/keys/categories.c has looked it up */
    line_id pending_line;      /* of its frames whose lines are still to come */
};

/* A line of a function. Without a file, it stands in for the unknown line of the frame in `frame_plus_one`,
 * or, if that is 0, for the lines of all the function's frames that have none to show yet. */
BEGIN_INTERNED_KEY
struct code_line {
    const char *file;
    uint32_t number;
    function_id function;
    uint32_t frame_plus_one;
    uint32_t is_old; /* only a comparison's base has it, and the number is of the old text */
};
END_INTERNED_KEY

/* One inline level of one frame. */
struct site {
    function_id function;
    line_id line; /* in a comparison's base, the one that its own line became */
    frame_id frame;
    uint32_t level;
};

enum detail_state { DETAIL_UNASKED, DETAIL_WANTED, DETAIL_KNOWN };

struct frame_sites {
    site_id first; /* outermost; the others follow it */
    uint16_t count;
    uint16_t state; /* enum detail_state */
};

struct frame_address {
    uint64_t address;
    uint64_t symbol_start;
    bool has_symbol;
    bool is_inferred;
    bool is_unplaced; /* the instruction is not known: `address` only says which function it is */
};

struct frame_symbols {
    const struct profile *profile;
    bool full_source_paths;
    bool short_paths; /* "iter/mod.rs" or "net/util.c", where the base name is not enough */
    struct string_pool strings;
    struct tuple_table functions;
    struct tuple_table lines;
    struct tuple_table namesakes; /* the first function with a brief name in a module */

    /* Flat, as they are read once for every position of every stack. They move when they grow. */
    uint32_t frame_count;
    uint32_t frame_capacity;
    function_id *function_of_frame;
    bool *frame_is_inferred;
    struct frame_sites *sites_of_frame;
    struct frame_address *address_of_frame;
    uint32_t site_count;
    uint32_t site_capacity;
    struct site *sites;
    line_id *own_lines; /* by site: the line in the build that it ran in */

    /* For comparisons; see matching.h. */
    struct key_map successors;         /* from the address of a module's old name to its new module */
    const struct alignment *alignment; /* or NULL */
    bool awaits_alignment;

    struct inferred_stacks *inferred; /* see inferred_stacks.h; or NULL. The frame inferrer owns it. */

    struct distinct_names *short_names;  /* NULL until one is asked for */
    uint32_t shortened_count;            /* of the functions whose names are in that set */
    const char **short_name_of_function; /* as many; each NULL until it is asked for */
    struct path_endings *path_endings;   /* NULL until a short path is asked for */
    uint64_t paths_version;              /* the detail version that they are from */

    GArray *wanted; /* frame_id, for the line resolver to take */
    uint32_t detailed_count;
    /* Changes when a frame that had a function gets another, or a stack gains frames. */
    uint64_t naming_version;
    uint64_t detail_version;
};

struct inline_level {
    function_id function; /* not used for level 0, which is the frame's own */
    const char *file;
    uint32_t line;
};

void frame_symbols_init(struct frame_symbols *symbols, const struct profile *profile);
/* For another thread to read, and to describe lines with. Ids stay the same. Its names still point into
 * `from`, which must outlive it. */
void frame_symbols_copy(struct frame_symbols *to, const struct frame_symbols *from);
void frame_symbols_deinit(struct frame_symbols *symbols);

function_id frame_symbols_add_function(struct frame_symbols *symbols, module_id module, const char *brief,
                                       const char *signature, const char *discriminator);
line_id frame_symbols_intern_line(struct frame_symbols *symbols, struct code_line line);
/* Frames are named in order the first time. */
void frame_symbols_name_frame(struct frame_symbols *symbols, frame_id frame, function_id function,
                              struct frame_address address);
/* Outermost first. With no levels, the frame is known to have no lines. */
void frame_symbols_set_levels(struct frame_symbols *symbols, frame_id frame,
                              const struct inline_level *levels, uint32_t count);
/* For a frame with the same levels as `model`, which has just been given its own. False, and nothing is done,
 * if their functions differ or a level has no line. */
bool frame_symbols_copy_levels(struct frame_symbols *symbols, frame_id frame, frame_id model);

/* Returns whether the frame's levels are known, and asks for them if not. */
bool frame_symbols_want(struct frame_symbols *symbols, frame_id frame);
void frame_symbols_want_all(struct frame_symbols *symbols);

static inline const struct function *frame_symbols_function(const struct frame_symbols *symbols,
                                                            function_id function)
{
    return tuple_table_at(&symbols->functions, function.index);
}

static inline const struct code_line *frame_symbols_line(const struct frame_symbols *symbols, line_id line)
{
    return tuple_table_at(&symbols->lines, line.index);
}

static inline const struct code_line *frame_symbols_own_line(const struct frame_symbols *symbols,
                                                             site_id site)
{
    return frame_symbols_line(symbols, symbols->own_lines[site.index]);
}

static inline bool frame_symbols_is_inferred(const struct frame_symbols *symbols, frame_id frame)
{
    return symbols->frame_is_inferred[frame.index];
}

static inline site_id frame_symbols_site_of(const struct frame_symbols *symbols, frame_id frame,
                                            uint32_t level)
{
    return (site_id){symbols->sites_of_frame[frame.index].first.index + level};
}

/* No two functions have the same one, unless they have the same name. */
const char *frame_symbols_short_name(struct frame_symbols *symbols, function_id function);
/* "file.c:12" or "file.c:12 (old)", else "symbol+0x1c", else "module[0x401c]", else "". */
const char *frame_symbols_describe_line(struct frame_symbols *symbols, line_id id);
const char *frame_symbols_describe_file(struct frame_symbols *symbols, const char *file);
/* A thread without a name is ":TID", as in perf. */
const char *frame_symbols_thread_name(struct frame_symbols *symbols, const char *comm, int32_t tid);
