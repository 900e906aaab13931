#include "ui/model/scroller.h"

#include <glib.h>

enum { SCROLL_MARGIN = 2 };

void scroller_move(struct scroller *scroller, enum motion motion, uint32_t count)
{
    const int64_t page = MAX((int64_t)scroller->height - 1, 1);
    const int64_t steps[] = {[MOVE_UP] = -1,
                             [MOVE_DOWN] = 1,
                             [MOVE_PAGE_UP] = -page,
                             [MOVE_PAGE_DOWN] = page,
                             [MOVE_FIRST] = -(int64_t)count,
                             [MOVE_LAST] = count};
    const int64_t last = MAX(count, 1) - 1;
    scroller->cursor = (uint32_t)CLAMP(scroller->cursor + steps[motion], 0, last);
    if (motion == MOVE_PAGE_UP || motion == MOVE_PAGE_DOWN)
        scroller->top = (uint32_t)CLAMP(scroller->top + steps[motion], 0, last);
}

void scroller_fit(struct scroller *scroller, int height, uint32_t count)
{
    scroller->height = (uint32_t)MAX(height, 1);
    scroller->cursor = MIN(scroller->cursor, MAX(count, 1) - 1);
    const int64_t cursor = scroller->cursor;
    const int64_t rows = scroller->height;
    const int64_t margin = MIN(SCROLL_MARGIN, (rows - 1) / 2);
    const int64_t top = CLAMP((int64_t)scroller->top, cursor + margin + 1 - rows, cursor - margin);
    scroller->top = (uint32_t)CLAMP(top, 0, MAX((int64_t)count - rows, 0));
}

void scroller_centre(struct scroller *scroller, uint32_t cursor)
{
    scroller->cursor = cursor;
    scroller->top = cursor - MIN(cursor, scroller->height / 2);
}

void scroller_follow(struct scroller *scroller, uint32_t cursor)
{
    const uint32_t line = scroller_line(scroller);
    if (line == 0 && cursor >= scroller->top + scroller->height)
        scroller_centre(scroller, cursor);
    else if (scroller->top || cursor >= scroller->height)
        scroller->top = cursor - MIN(line, cursor);
    scroller->cursor = cursor;
}
