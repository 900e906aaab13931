/* One line of any view, as both `report` and the browser print it. It refers only to strings of the profile
 * and the frame symbols, and to the arena that it was made with, so any thread may read it. */
#pragma once

#include "analysis/query/query.h"
#include "analysis/rows/line_costs.h"
#include "analysis/rows/number_text.h"
#include "analysis/tree/node_path.h"

enum row_kind {
    ROW_HOTSPOT,
    ROW_FRAME,
    ROW_LINE,
    ROW_CHAIN,
    ROW_MORE, /* the sum of the rows under the threshold */
};

enum { BRANCH_TYPES = 16 };

/* Sums over the samples of a row that is the source of a branch. */
struct branch_summary {
    uint64_t taken;
    uint64_t predicted;
    uint64_t mispredicted;
    uint64_t aborted;
    uint64_t cycles;
    uint64_t loops; /* samples in which it closes a loop */
    uint64_t iterations;
    uint64_t iteration_cycles;
    uint64_t types[BRANCH_TYPES];
    const char *text; /* all of that for the user */
};

/* A hotspot's value for one sort key. */
struct row_value {
    const char *key;  /* its name, as in --sort and in JSON */
    const char *text; /* NULL if it is not known */
    bool is_number;
    int64_t number;
};

struct chain {
    uint32_t length;
    const char **frames;
};

struct row {
    enum row_kind kind;
    uint32_t depth;    /* rows above it in its tree */
    uint32_t indent;   /* less than the depth below a run */
    uint32_t parent;   /* a row's index, or NO_INDEX */
    uint32_t run_head; /* the row that folds it: itself, unless it continues a run */
    uint32_t hidden;   /* of ROW_MORE */
    uint64_t path;

    bool continues_run;
    bool is_last; /* its run has no later sibling */
    bool can_open;
    bool is_open;
    bool is_inlined;
    bool is_inferred; /* the recording lacks this frame, and a call instruction proves it */
    bool is_caller;   /* of its parent, among rows that are not */
    bool is_own_code; /* a ROW_MORE of just the callers of what is not inlined */
    bool is_pending;  /* an expansion waits for DWARF */
    bool has_function;
    bool is_named_by_function; /* and not by a line or another sort key */
    uint8_t expansions;        /* enum expansion */
    enum direction direction;

    function_id function;
    function_id compiled_function; /* the one that it is inlined into, or itself */
    const char *function_name;     /* these two are the function's, even where the sort keys leave them out */
    const char *function_module;
    const char *name;
    const char *short_name; /* the same as `name` where that is not a function's */
    const char *place;      /* its location, where that is part of what the row is; or NULL */
    const char *module;     /* or NULL */
    bool is_kernel;
    bool is_mine; /* until the function's lines have been read, a guess from its module and name */

    struct cost cost;
    double percent;
    double start; /* in a flame graph: its left edge and its width, as shares of the whole */
    double width;

    const struct row_value *values; /* of a hotspot, in the order of the sort keys */
    uint32_t value_count;
    const struct line_costs *line; /* of a top row of the lines view; else NULL */
    struct chain chain;
    const struct branch_summary *branches; /* or NULL */
};

/* The lines view sums a line over all its copies and marks none as inlined, even where it is. */
static inline bool row_needs_inline_frames(const struct row *row)
{
    return row->is_inlined || (row->line && row->function.index != row->compiled_function.index);
}

void node_path_of_row(const struct row *rows, uint32_t index, struct node_path *node_path);
