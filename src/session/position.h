/* Where the user is in a view: what is open, what is zoomed into, and where the cursor is. All of it is kept
 * as paths of nodes, which outlast any tree. A plain value: whoever hands it to another thread copies it. */
#pragma once

#include "analysis/timeline/timeline_position.h"
#include "session/listing.h"

enum cursor_state {
    CURSOR_AT_TOP,  /* the user has chosen no row, so it is on the first, whichever that becomes */
    CURSOR_ON_NODE, /* it stays on the node of `path`; if that goes, it follows `function` */

    /* The rest are jumps. The browser asks for one, and the session answers with the cursor on a node. */
    CURSOR_TO_FUNCTION,     /* to the hottest row of `function` */
    CURSOR_TO_MATCH,        /* to the match of the request's pattern that has `rank` */
    CURSOR_TO_HOTTEST_LEAF, /* down from `path`, along the first child of each open row */
    CURSOR_TO_ROW,          /* to whichever row comes to have the index `row` */
};

struct row_cursor {
    enum cursor_state state;
    struct node_path path; /* during a jump, where the cursor stays if the jump finds nothing */
    uint32_t row;          /* its index in the latest rows */
    bool has_function;
    function_id function; /* of the last row with a function that the cursor was on */
    int64_t rank;         /* 0 is the hottest match, and it wraps around */
};

struct tree_position {
    struct folds folds;
    struct node_path zoom;
    struct row_cursor cursor;
    struct timeline_position timeline;
};

void tree_position_deinit(struct tree_position *position);
/* Frees what `to` held. */
void tree_position_assign(struct tree_position *to, const struct tree_position *from);

static inline bool row_cursor_is_jumping(const struct row_cursor *cursor)
{
    return cursor->state >= CURSOR_TO_FUNCTION;
}

void row_cursor_select(struct row_cursor *cursor, const struct listing *listing, uint32_t index);
void row_cursor_to_top(struct row_cursor *cursor);
void row_cursor_to_function(struct row_cursor *cursor, function_id function);
/* Moves it to a child of its node, which need not have a row yet. */
void row_cursor_descend(struct row_cursor *cursor, uint64_t child_path);
/* Moves it up to the row of depth 0 that it is under. */
void row_cursor_to_root(struct row_cursor *cursor);

/* Sets `row` to its node's row in these rows. Returns false if there is none; then `row` is the nearest
 * ancestor's, or else stays as close to what it was as it can. */
bool row_cursor_locate(struct row_cursor *cursor, const struct listing *listing);
/* Whether both ask for the same node or the same jump. */
bool row_cursor_equal(const struct row_cursor *left, const struct row_cursor *right);
