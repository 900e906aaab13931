/* The code that samples refer to: modules and frames. The loader thread appends to these tables through the
 * builder; other threads read the entries that a snapshot counts. Entries never change or move. Only inferred
 * frames are added by another thread. */
#pragma once

#include "base/code_source.h"
#include "base/containers/interned_key.h"
#include "base/containers/sequence_table.h"
#include "base/containers/string_pool.h"
#include "base/containers/tuple_table.h"
#include "profile/ids.h"

enum { MAX_STACK_FRAMES = 65536 };

#define UNKNOWN_MODULE ((module_id){0})

/* Every profile starts with these frames, whether or not a stack holds them. */
#define TRUNCATED_FRAME ((frame_id){0})
#define NOT_MY_CODE_FRAME ((frame_id){1})
enum { FIXED_FRAME_COUNT = 2 };

/* How much a name from a text or pprof file may be tidied. */
enum name_style {
    NAME_VERBATIM,
    NAME_PRINTED, /* by perf script: maybe mangled, maybe with parameters */
};

/* A function and line that the input itself names. Strings are in the profile's pool, or NULL. */
BEGIN_INTERNED_KEY
struct input_level {
    const char *name;
    const char *file;
    uint32_t line;
    enum name_style style;
};
END_INTERNED_KEY

/* What the place of an inferred frame is. A saved profile knows more than the function. */
enum inferred_place {
    INFERRED_IN_FUNCTION, /* it only says which function was entered */
    INFERRED_AT_LINE,     /* one of several calls that lead on, all on one line */
    INFERRED_AT_CALL,     /* the only call that leads on */
};

BEGIN_INTERNED_KEY
struct frame {
    uint64_t place; /* see enum code_kind; inside the call instruction, for a caller */
    module_id module;
    uint32_t input_levels : 29;  /* 0, or one more than the index of the levels that the input itself names */
    uint32_t is_inferred : 1;    /* no recorded stack holds it */
    uint32_t inferred_place : 2; /* enum inferred_place */
};
END_INTERNED_KEY

enum branch_flag {
    BRANCH_TAKEN = 1 << 0, /* the frame is where a branch left from */
    BRANCH_PREDICTED = 1 << 1,
    BRANCH_MISPREDICTED = 1 << 2,
    BRANCH_ABORTED = 1 << 3,
};

/* What one frame of one sample's branch history recorded. */
BEGIN_INTERNED_KEY
struct branch_mark {
    uint16_t flags;
    uint16_t type; /* PERF_BR_* */
    uint32_t cycles;
    uint32_t iterations; /* of the loop that this branch closes */
    uint32_t iteration_cycles;
};
END_INTERNED_KEY

struct profile {
    struct string_pool strings;
    struct tuple_table modules;        /* struct code_source */
    struct tuple_table frames;         /* struct frame */
    struct column adders;              /* uint64_t by module; see profile_add_distinct_frame */
    uint32_t indexed_frames;           /* those after these may be missing from the index */
    struct tuple_table input_levels;   /* struct input_level */
    struct sequence_table level_lists; /* of input levels, outermost first */
    struct tuple_table branch_marks;   /* struct branch_mark; 0 is the empty one */
};

void profile_init(struct profile *profile);
void profile_deinit(struct profile *profile);

/* These copy their strings. Modules that differ only in `owner` stay apart. */
module_id profile_add_module(struct profile *profile, const struct code_source *source, uint32_t owner);
frame_id profile_add_frame(struct profile *profile, module_id module, uint64_t place);
/* Like profile_add_frame, for an `adder` that never names a place twice. That is any number above 1 that no
 * other uses. While a module has no other frames than those of one adder, they need no hashing. */
frame_id profile_add_distinct_frame(struct profile *profile, module_id module, uint64_t place,
                                    uint64_t adder);
frame_id profile_add_symbolized_frame(struct profile *profile, module_id module, uint64_t place,
                                      const struct input_level *levels, uint32_t count);
frame_id profile_add_named_frame(struct profile *profile, module_id module, const char *name);

/* Any thread may call these two. Each inferred frame is a new one, even at a place that has one. */
frame_id profile_add_inferred_frame(struct profile *profile, module_id module, uint64_t place,
                                    enum inferred_place known);
uint32_t profile_frame_count(const struct profile *profile);

static inline const struct code_source *profile_module(const struct profile *profile, module_id module)
{
    return tuple_table_at(&profile->modules, module.index);
}

static inline const struct frame *profile_frame(const struct profile *profile, frame_id frame)
{
    return tuple_table_at(&profile->frames, frame.index);
}

static inline const struct branch_mark *profile_branch_mark(const struct profile *profile, uint32_t mark)
{
    return tuple_table_at(&profile->branch_marks, mark);
}

uint32_t profile_input_level_count(const struct profile *profile, const struct frame *frame);
const struct input_level *profile_input_level(const struct profile *profile, const struct frame *frame,
                                              uint32_t level);

/* Also true of a text profile's kernel modules, which have no file. */
bool module_is_kernel(const struct code_source *module);
