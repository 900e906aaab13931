/* Fetches the inline levels and lines of the frames on the frame symbols' wanted list, through the addr2line
 * layer on workers. Analysis thread. */
#pragma once

#include "symbolize/symbolizer.h"

struct line_resolver {
    struct symbolizer *symbolizer;
    uint32_t frames_awaited;
    struct call_finder *finder; /* NULL until it is needed */
};

/* After the workers have stopped. */
void line_resolver_deinit(struct line_resolver *line_resolver);

/* Frames whose symbols are still being read stay on the list. */
void line_resolver_dispatch(struct line_resolver *line_resolver);
