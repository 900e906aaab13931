/* A thread's last return addresses with their frames. Its next sample mostly shares the outer ones, which
 * then need no lookup. Zero-initialize it. */
#pragma once

#include "base/cursor.h"
#include "import/perf/address_space.h"
#include "profile/profile.h"

struct recording;

struct callers {
    uint64_t space_version;
    uint32_t count;
    uint32_t capacity;
    uint64_t *addresses; /* outermost first */
    frame_id *frames;
};

void callers_deinit(struct callers *callers);

/* Takes the rest of a user call chain, and writes a frame for each address, innermost first. False if some
 * value is not a return address. */
bool callers_resolve(struct callers *callers, struct recording *recording, struct address_space *space,
                     struct cursor chain, frame_id *frames);
