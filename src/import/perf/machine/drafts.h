/* Turns addresses into frames, in two steps. Any thread can look up a draft: a number for a place in an
 * object, given in whatever order the threads come. The loader thread then settles the drafts of each sample
 * in turn. So the profile's frames and modules have the same numbers however many threads there are. */
#pragma once

#include "import/perf/recording.h"

struct drafts *drafts_new(void);
void drafts_free(struct drafts *drafts);

/* The machine as one sample saw it. */
struct address_lookup {
    struct recording *recording;
    struct address_space *user_space;
    struct address_space *kernel_space;
    bool may_add_modules; /* only the loader thread may, and only for the sample whose turn it is */
    bool lacks_module;    /* it had to and could not, so the drafts that it gave are wrong */
};

/* The slow parts of the next two. */
frame_id drafts_find_rare(struct address_lookup *lookup, const struct address_space *space,
                          const struct mapping *mapping, uint64_t address);
frame_id drafts_find_unmapped(struct address_lookup *lookup, enum cpu_mode mode, uint64_t address);

/* For an address that `mapping`, which was found in `space`, holds. */
static inline frame_id drafts_find_mapped(struct address_lookup *lookup, const struct address_space *space,
                                          const struct mapping *mapping, uint64_t address)
{
    const struct code_object *object = mapping->object;
    const uint32_t known = object->is_jit ? 0 : shared_map_get(&object->drafts, address + mapping->bias);
    return G_LIKELY(known) ? (frame_id){known} : drafts_find_rare(lookup, space, mapping, address);
}

static inline frame_id drafts_find(struct address_lookup *lookup, enum cpu_mode mode, uint64_t address)
{
    struct address_space *space = mode == MODE_USER ? lookup->user_space : lookup->kernel_space;
    const struct mapping *mapping =
        mode == MODE_USER || mode == MODE_KERNEL ? address_space_find(space, address) : NULL;
    return G_LIKELY(mapping) ? drafts_find_mapped(lookup, space, mapping, address)
                             : drafts_find_unmapped(lookup, mode, address);
}

module_id drafts_module(const struct drafts *drafts, frame_id draft, uint64_t *place);

/* The drafts that have been settled: one more than the frame of each, or 0. The loader thread hands it out.
 * Any thread may read it for as long as the drafts last, but may miss what is settled later. */
struct settled_drafts {
    atomic_uint *frames;
    uint32_t count;
};

struct settled_drafts drafts_settled(const struct drafts *drafts);

#define UNSETTLED_FRAME ((frame_id){UINT32_MAX})

/* Any thread. Writes the frame of each draft, or UNSETTLED_FRAME. */
void settled_drafts_look_up(struct settled_drafts settled, const frame_id *drafts, size_t count,
                            frame_id *frames);

/* Loader thread. Writes the profile's frames for drafts that were found in `user_space`; `frames` may be
 * `drafts`. The draft of TRUNCATED_FRAME is itself. */
void drafts_settle(struct recording *recording, struct address_space *user_space, const frame_id *drafts,
                   uint32_t count, frame_id *frames);
