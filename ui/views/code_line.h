/* Draws one line of the source pane: its costs, and its source or instruction. */
#pragma once

#include "ui/model/model.h"

struct code_line_painter {
    const struct model *model;
    const struct annotated_code *code;
    int left; /* columns that have scrolled past */
    bool shows_addresses;
};

/* Of each of the two columns of costs. */
int code_line_value_width(const struct model *model);
/* Against the hottest line, so that a cool function still shows where its time goes. */
enum style code_line_heat(const struct annotated_code *code, struct tally tally);
void code_line_draw(const struct code_line_painter *painter, const struct annotated_line *line,
                    struct pen *pen);
