/* Fetches the inline levels and lines that the catalog wants, through the addr2line layer on workers.
 * Analyst thread. */
#pragma once

#include "session/namer.h"

struct detailer {
    struct namer *namer;
    uint32_t frames_awaited;
};

/* Frames whose symbols are still being read stay on the catalog's list. */
void detailer_dispatch(struct detailer *detailer);
