/* The views of a profile, and the table of traits that tells them apart. Code asks a view's traits and never
 * compares views, so a new view is a new row in views.c. Any thread. */
#pragma once

#include "base/error.h"

enum view {
    VIEW_HOTSPOTS,
    VIEW_TOP_DOWN,
    VIEW_BOTTOM_UP,
    VIEW_FLAME,
    VIEW_TIMELINE,
    VIEW_LINES,
    VIEW_AROUND,
    VIEW_SUMMARY,
    VIEW_COUNT
};

enum direction { TOWARD_CALLERS, TOWARD_CALLEES };

/* What the top rows of a view are. Each kind has its file in analysis/tree. */
enum view_roots {
    ROOTS_STACK_ENDS, /* the outermost or the innermost functions of the stacks */
    ROOTS_HOTSPOTS,   /* the distinct values of the sort keys */
    ROOTS_AROUND,     /* one function twice: leading to its callers, and to its callees */
};

enum view_layout {
    LAYOUT_ROWS,     /* a line for each node, which the user folds */
    LAYOUT_FLAME,    /* a box for each node that is wide enough */
    LAYOUT_TIMELINE, /* rows only for the way to the box that is selected */
    LAYOUT_FINDINGS, /* no rows at all */
};

struct view_traits {
    const char *name; /* for --view; NULL if that option cannot choose it */
    enum view_roots roots;
    enum view_layout layout;
    enum direction direction; /* in which its nodes open */
    bool can_reverse;         /* the user can choose the other direction */
    bool is_of_my_lines;      /* its hotspots are the user's source lines, whatever the sort keys */
    enum view as_text;        /* what `report` prints for it */
    const char *text_sort;    /* the sort keys for that, or NULL for the user's */
};

const struct view_traits *view_traits(enum view view);
/* The error lists the names. */
bool view_parse(const char *name, enum view *view, GError **error);
