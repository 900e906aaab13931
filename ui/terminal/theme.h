/* How things look. The colours read on dark and light backgrounds alike, and none carries meaning alone. */
#pragma once

#include "base/error.h"

#include <stdint.h>

enum style {
    STYLE_PLAIN,
    STYLE_FAINT,
    STYLE_STRONG,
    STYLE_HEADER,
    STYLE_SELECTED,
    STYLE_RESTING, /* the cursor of a pane that does not have the keys */
    STYLE_KEY,
    STYLE_WARNING,
    STYLE_FILTER,
    STYLE_MATCH,
    STYLE_BAR,
    STYLE_HOT,
    STYLE_WARM,
    STYLE_KERNEL,
    STYLE_INLINED,
    STYLE_LOCATION,
    STYLE_GROWN,
    STYLE_SHRUNK,
    STYLE_KEYWORD,
    STYLE_TYPE,
    STYLE_LITERAL,
    STYLE_COMMENT,
    STYLE_DIRECTIVE,
    STYLE_MINE,     /* the user's own code */
    STYLE_WAIT_CPU, /* these three are the cells of a lane in which a thread waits */
    STYLE_WAIT_LOCK,
    STYLE_WAIT_IO,
    STYLE_COUNT,
};

enum { DEFAULT_COLOUR = -1 };

struct look {
    int16_t foreground;
    int16_t background;
    uint32_t attributes; /* curses' A_ flags */
};

struct theme {
    struct look chosen[STYLE_COUNT];
    bool is_chosen[STYLE_COUNT]; /* by the user */
};

void theme_init(struct theme *theme);
/* `description` is like "bold red on 236". */
bool theme_set(struct theme *theme, const char *style_name, const char *description, GError **error);

/* `colours` is how many the terminal has: 0, 8 or 256 matter. */
struct look theme_look(const struct theme *theme, enum style style, int colours);

/* By the share of the whole, in percent. */
enum style heat_style(double percent);

/* A flame graph's box: of one family for each module, and of one shade for each function. */
struct look theme_flame_look(const char *module, const char *function, bool is_kernel, int colours);
/* One of the user's own functions, in a family that no library has. */
struct look theme_my_flame_look(const char *function, int colours);
/* `change` runs from -1, vanished, to 1, appeared. */
struct look theme_change_look(double change, int colours);
