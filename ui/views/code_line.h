/* Draws one line of the source pane: its costs, and its source or instruction. */
#pragma once

#include "analysis/cost/ratios.h"
#include "ui/model/model.h"

struct code_line_painter {
    const struct model *model;
    const struct annotated_code *code;
    int left; /* columns that have scrolled past */
    bool shows_addresses;
    struct scale scale;   /* whose whole is what the shares are of */
    struct ratios ratios; /* those that have room, as have the series up to `series_count` */
    uint32_t series_count;
    struct scale compared; /* likewise of both sides, if the code shows changes */
};

struct code_line_painter code_line_painter_of(const struct model *model, const struct annotated_code *code,
                                              int width, int left);
/* The titles of the columns of costs. `code` may be NULL in the painter. */
void code_line_draw_titles(const struct code_line_painter *painter, struct pen *pen);

/* Against the hottest line, so that a cool function still shows where its time goes. */
enum style code_line_heat(const struct annotated_code *code, struct tally tally);
void code_line_draw(const struct code_line_painter *painter, const struct annotated_line *line,
                    struct pen *pen);
