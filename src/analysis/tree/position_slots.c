#include "analysis/tree/position_slots.h"

#include "base/containers/bulk.h"

static inline uint32_t slot_at(const struct stack_view *view, frame_id frame, uint16_t level)
{
    const struct weighted_stack alone = {&frame, .depth = 1};
    const struct stack_position position = {0, level};
    /* A function that is newer than the mask is in none of the selection's stacks. */
    const uint32_t function = stack_view_function(view, &alone, position).index;
    if (view->hidden && (function >= view->hidden->len || view->hidden->data[function]))
        return 0;
    return stack_view_key(view, &alone, position) << SLOT_FLAG_BITS | SLOT_IS_SHOWN |
           (frame_symbols_is_inferred(view->symbols, frame) ? SLOT_IS_INFERRED : 0) |
           (level ? 0 : SLOT_IS_COMPILED);
}

uint32_t *position_slots_new(const struct stack_view *view)
{
    const struct frame_symbols *symbols = view->symbols;
    const size_t count = view->inline_frames ? symbols->site_count : symbols->frame_count;
    uint32_t *slots = bulk_alloc_resident((count + SLOTS_COPIED_AT_ONCE) * sizeof *slots);
    for (frame_id frame = {0}; frame.index < symbols->frame_count; frame.index++) {
        uint32_t at = view->inline_frames ? symbols->sites_of_frame[frame.index].first.index : frame.index;
        for (uint16_t level = stack_view_innermost_level(view, frame) + 1; level-- > 0;)
            slots[at++] = slot_at(view, frame, level);
    }
    return slots;
}
