/* The summary in words, the same for `callgrove summary` and for the browser. Any thread. */
#pragma once

#include "analysis/summary/findings.h"

enum summary_line_kind {
    SUMMARY_PLAIN,
    SUMMARY_HEADING,
    SUMMARY_FINDING, /* the first line of one */
    SUMMARY_SOURCE,
    SUMMARY_DETAIL,
    SUMMARY_NOTE,
};

struct summary_line {
    enum summary_line_kind kind;
    uint32_t finding; /* that it belongs to, or NO_INDEX */
    char *text;       /* printable */
};

struct summary_layout {
    int width;
    uint32_t most_lines; /* notes are cut to fit; 0 for no limit */
    bool unicode;
    const char *source_lines[MOST_FINDINGS]; /* the text of each finding's line, or NULL */
    const char *const *notes;                /* NULL-terminated, or NULL */
    const char *waiting_note; /* the one of them that says that the run mostly waited, or NULL */
};

/* An array of struct summary_line. Freeing it frees their texts. */
GArray *findings_to_text(const struct findings *findings, const struct summary_layout *layout);

/* Where a line's cost goes, as "map::operator[] 98%, copying 40%"; empty if it stays in the line. The caller
 * frees it. */
char *line_costs_describe(const struct line_costs *costs, int most_callee_width, const char *ellipsis);
