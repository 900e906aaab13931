/* Fetches the inline levels and lines of the frames on the frame symbols' wanted list, through the addr2line
 * layer on workers. Analysis thread. */
#pragma once

#include "symbolize/symbolizer.h"

struct line_resolver {
    struct symbolizer *symbolizer;
    uint32_t frames_awaited;
};

/* Frames whose symbols are still being read stay on the list. */
void line_resolver_dispatch(struct line_resolver *line_resolver);
