/* All that counting hotspots needs of a frame (with inline frames, of a site), in four bytes. That serves a
 * stack view that does not fold recursion, where a position means the same in whichever stack it is. Any
 * thread may read them. */
#pragma once

#include "analysis/selection/stack_view.h"

#include <string.h>

/* The position's key is above these bits. */
enum { SLOT_IS_SHOWN = 1, SLOT_IS_INFERRED = 2, SLOT_IS_COMPILED = 4, SLOT_FLAG_BITS = 3 };

/* Few frames have more inline levels. */
enum { SLOTS_COPIED_AT_ONCE = 4 };

/* By frame or, with inline frames, at the ids of each frame's sites but innermost first. For bulk_free. */
uint32_t *position_slots_new(const struct stack_view *view);

/* One thread's room for the slots of a stack. Zero-initialize it, and free `slots`. */
struct stack_slots {
    uint32_t *slots;
    size_t capacity;
};

/* How far into a stack the last search got. Zero-initialize it. */
struct slot_finder {
    size_t first_slot; /* of this frame */
    uint16_t frame;
};

/* The position of a stack's slot, which must not come before the one that was last asked for. */
static inline struct stack_position stack_slots_position(struct slot_finder *finder,
                                                         const struct stack_view *view,
                                                         const struct weighted_stack *stack, size_t index)
{
    for (;; finder->frame++) {
        const size_t last_slot =
            finder->first_slot + stack_view_innermost_level(view, stack->frames[finder->frame]);
        if (index <= last_slot)
            return (struct stack_position){finder->frame, (uint16_t)(last_slot - index)};
        finder->first_slot = last_slot + 1;
    }
}

static inline void stack_slots_reserve(struct stack_slots *room, size_t count)
{
    if (G_UNLIKELY(!room->slots || count + SLOTS_COPIED_AT_ONCE > room->capacity))
        room->slots = g_renew(uint32_t, room->slots, room->capacity = 2 * count + SLOTS_COPIED_AT_ONCE);
}

/* With inline frames, lists the stack's slots from the leaf on, and returns how many. The copies have a fixed
 * size, because the processor cannot predict how many levels a frame has. */
static ALWAYS_INLINE size_t stack_slots_gather(struct stack_slots *room, const struct stack_view *view,
                                               const uint32_t *slots, const struct weighted_stack *stack)
{
    const frame_id *frames = stack->frames;
    const uint32_t depth = stack->depth;
    size_t count = 0;
    const struct frame_sites *sites_of_frame = view->symbols->sites_of_frame;
    for (uint32_t i = 0; i < depth; i++) {
        const struct frame_sites sites = sites_of_frame[frames[i].index];
        stack_slots_reserve(room, count + sites.count);
        memcpy(room->slots + count, slots + sites.first.index, SLOTS_COPIED_AT_ONCE * sizeof *slots);
        if (G_UNLIKELY(sites.count > SLOTS_COPIED_AT_ONCE))
            memcpy(room->slots + count, slots + sites.first.index, sites.count * sizeof *slots);
        count += sites.count;
    }
    return count;
}
