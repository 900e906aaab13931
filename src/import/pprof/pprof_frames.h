/* Turns pprof's locations into frames, and its lists of them into stacks. Loader thread. */
#pragma once

#include "base/containers/key_map.h"
#include "import/pprof/pprof_message.h"

struct pprof_frames {
    /* Most writers number locations from 1 in order. This many are, and the map has the ids of the rest. */
    uint32_t dense_count;
    struct key_map locations; /* id to index */
    struct pprof_frame *of_location;
    frame_id *stack;
};

void pprof_frames_init(struct pprof_frames *frames, struct pprof_message *message);
void pprof_frames_deinit(struct pprof_frames *frames);

/* Sets the sample's frames, which hold until the next call, without those that the profile drops. */
bool pprof_frames_read_stack(struct pprof_frames *frames, const Pprof__Sample *record,
                             struct new_sample *sample, GError **error);
