/* Drawing text in styles. All text is made printable here, and cut at the pen's end. Main thread. */
#pragma once

#include "ui/terminal/theme.h"

struct rect {
    int x;
    int y;
    int width;
    int height;
};

struct canvas {
    const struct theme *theme;
    int colours;
    bool unicode;
};

/* Writes along one line. */
struct pen {
    const struct canvas *canvas;
    int x;
    int y;
    int end;
    bool is_forced; /* everything takes this look, as on the cursor's row */
    struct look forced;
};

struct rect canvas_size(void);
/* A picture is drawn from nothing between these two. */
void canvas_begin(void);
void canvas_finish(void);

/* `fancy` where the terminal has Unicode, else `plain`. */
static inline const char *canvas_glyph(const struct canvas *canvas, const char *fancy, const char *plain)
{
    return canvas->unicode ? fancy : plain;
}

static inline bool rect_contains(struct rect rect, int x, int y)
{
    return x >= rect.x && x < rect.x + rect.width && y >= rect.y && y < rect.y + rect.height;
}

/* Takes up to that many lines off the top or the bottom of `area`, and returns them. */
struct rect rect_take_top(struct rect *area, int height);
struct rect rect_take_bottom(struct rect *area, int height);
struct rect rect_take_right(struct rect *area, int width);

/* Outside the area it writes nothing. */
struct pen pen_at(const struct canvas *canvas, struct rect area, int line);
void pen_force(struct pen *pen, enum style style);
void pen_force_look(struct pen *pen, struct look look);

static inline int pen_room(const struct pen *pen)
{
    return pen->end > pen->x ? pen->end - pen->x : 0;
}

void pen_put(struct pen *pen, enum style style, const char *text);
void pen_printf(struct pen *pen, enum style style, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* Shortens the text in the middle if it is wider than `width`. */
void pen_put_short(struct pen *pen, enum style style, const char *text, int width);
/* Ends it with an ellipsis if it does not fit. */
void pen_put_cut(struct pen *pen, enum style style, const char *text);
/* Shortens a function's name by its structure, if it is wider than `width`. */
void pen_put_name(struct pen *pen, enum style style, const char *name, int width);
/* As pen_put_short, and pads it to that width. */
void pen_put_field(struct pen *pen, enum style style, const char *text, int width);
/* At the end of the line, which it shortens by as much, if the text fits. */
void pen_put_last(struct pen *pen, enum style style, const char *text);
/* Repeats `piece` up to column `x`. */
void pen_fill_to(struct pen *pen, enum style style, const char *piece, int x);
/* `share` is from 0 to 1. */
void pen_put_bar(struct pen *pen, enum style style, double share, int width);

/* The lines that wrapped text takes, with a margin on each side. */
int wrapped_height(const char *text, int width);
void canvas_put_wrapped(const struct canvas *canvas, struct rect area, enum style style, const char *text);
