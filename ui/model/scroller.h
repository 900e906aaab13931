/* A cursor in a list that scrolls. */
#pragma once

#include <stdint.h>

enum motion {
    MOVE_UP,
    MOVE_DOWN,
    MOVE_LEFT,
    MOVE_RIGHT,
    MOVE_PAGE_UP,
    MOVE_PAGE_DOWN,
    MOVE_FIRST,
    MOVE_LAST
};

struct scroller {
    uint32_t cursor;
    uint32_t top;
    uint32_t height; /* as last fitted */
};

/* Left and right do nothing. */
void scroller_move(struct scroller *scroller, enum motion motion, uint32_t count);
/* Scrolls as little as brings the cursor into sight, with a margin. */
void scroller_fit(struct scroller *scroller, int height, uint32_t count);
void scroller_centre(struct scroller *scroller, uint32_t cursor);
/* The cursor's item has a new index in a new list. It stays on the same line of the screen if it can. */
void scroller_follow(struct scroller *scroller, uint32_t cursor);

/* How far below the top the cursor is. */
static inline uint32_t scroller_line(const struct scroller *scroller)
{
    return scroller->cursor > scroller->top ? scroller->cursor - scroller->top : 0;
}
