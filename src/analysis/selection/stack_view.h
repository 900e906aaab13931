/* A stack as a query sees it: a walk over its frames and, if asked, their inline levels, that passes over
 * what is hidden or folded. Nothing is copied. Analysis thread. */
#pragma once

#include "analysis/selection/selection.h"
#include "base/inline.h"

struct stack_position {
    uint16_t frame; /* 0 is the leaf */
    uint16_t level; /* 0 is the function that the code was compiled into */
};

/* A stack at one of its positions. */
struct stack_cursor {
    uint32_t stack;
    struct stack_position position;
};

struct stack_view {
    const struct frame_symbols *symbols;
    const GByteArray *hidden;
    bool inline_frames;
    bool fold_recursion;
    enum frame_key key;
};

static inline struct stack_view stack_view_of(const struct selection *selection, enum frame_key key)
{
    return (struct stack_view){selection->symbols, selection->hidden, selection->scope.inline_frames,
                               selection->scope.fold_recursion, key};
}

/* Most queries have this stack view. A loop that is inlined with it as a constant loses most of its tests. */
static inline struct stack_view stack_view_plain(const struct frame_symbols *symbols, bool inline_frames)
{
    return (struct stack_view){symbols, .inline_frames = inline_frames, .key = KEY_FUNCTION};
}

static inline bool stack_view_is_plain(const struct stack_view *view)
{
    return !view->hidden && !view->fold_recursion && view->key == KEY_FUNCTION;
}

static ALWAYS_INLINE site_id stack_view_site(const struct stack_view *view,
                                             const struct weighted_stack *stack,
                                             struct stack_position position)
{
    return frame_symbols_site_of(view->symbols, stack->frames[position.frame], position.level);
}

static ALWAYS_INLINE function_id stack_view_function(const struct stack_view *view,
                                                     const struct weighted_stack *stack,
                                                     struct stack_position position)
{
    return position.level ? view->symbols->sites[stack_view_site(view, stack, position).index].function
                          : view->symbols->function_of_frame[stack->frames[position.frame].index];
}

/* Positions with equal keys are the same node: a function, a line or a site. */
static ALWAYS_INLINE uint32_t stack_view_key(const struct stack_view *view,
                                             const struct weighted_stack *stack,
                                             struct stack_position position)
{
    if (view->key == KEY_FUNCTION)
        return stack_view_function(view, stack, position).index;
    const site_id site = stack_view_site(view, stack, position);
    return view->key == KEY_LINE ? view->symbols->sites[site.index].line.index : site.index;
}

static inline uint16_t stack_view_innermost_level(const struct stack_view *view, frame_id frame)
{
    return view->inline_frames ? view->symbols->sites_of_frame[frame.index].count - 1 : 0;
}

/* One position on, whether or not that position is shown. */
static ALWAYS_INLINE bool stack_view_move(const struct stack_view *view, const struct weighted_stack *stack,
                                          enum direction direction, struct stack_position *position)
{
    if (direction == TOWARD_CALLERS) {
        if (view->inline_frames && position->level > 0)
            position->level--;
        else if (position->frame + 1U < stack->depth)
            position->level = stack_view_innermost_level(view, stack->frames[++position->frame]);
        else
            return false;
    } else if (position->level < stack_view_innermost_level(view, stack->frames[position->frame])) {
        position->level++;
    } else if (position->frame > 0) {
        *position = (struct stack_position){position->frame - 1, 0};
    } else {
        return false;
    }
    return true;
}

/* The two functions that are not inline take and give values, so that a loop's own stay in registers. */
struct found_position {
    struct stack_position position;
    bool is_found;
};

/* The first position from there on that is shown. */
struct found_position stack_view_find_shown(struct stack_view view, const struct weighted_stack *stack,
                                            enum direction direction, struct stack_position position);
/* The next inline level of the same frame that is not hidden, even with inline frames off. */
struct found_position stack_view_find_inline(struct stack_view view, const struct weighted_stack *stack,
                                             struct stack_position position);

static ALWAYS_INLINE bool position_take(struct stack_position *position, struct found_position found)
{
    *position = found.position;
    return found.is_found;
}

/* Moves on to the first position that is shown. Only folding recursion is rare enough for a call. */
static ALWAYS_INLINE bool stack_view_settle(const struct stack_view *view, const struct weighted_stack *stack,
                                            enum direction direction, struct stack_position *position)
{
    if (G_UNLIKELY(view->fold_recursion))
        return position_take(position, stack_view_find_shown(*view, stack, direction, *position));
    while (view->hidden && view->hidden->data[stack_view_function(view, stack, *position).index])
        if (!stack_view_move(view, stack, direction, position))
            return false;
    return true;
}

/* On false, these leave `position` undefined. */
static ALWAYS_INLINE bool stack_view_next(const struct stack_view *view, const struct weighted_stack *stack,
                                          enum direction direction, struct stack_position *position)
{
    return stack_view_move(view, stack, direction, position) &&
           stack_view_settle(view, stack, direction, position);
}

static ALWAYS_INLINE bool stack_view_first(const struct stack_view *view, const struct weighted_stack *stack,
                                           enum direction direction, struct stack_position *position)
{
    *position = direction == TOWARD_CALLERS
                    ? (struct stack_position){0, stack_view_innermost_level(view, stack->frames[0])}
                    : (struct stack_position){(uint16_t)(stack->depth - 1), 0};
    return stack_view_settle(view, stack, direction, position);
}

static ALWAYS_INLINE bool stack_view_enter_inline(const struct stack_view *view,
                                                  const struct weighted_stack *stack,
                                                  struct stack_position *position)
{
    return position_take(position, stack_view_find_inline(*view, stack, *position));
}

/* How many keys there can be. */
uint32_t stack_view_key_count(const struct stack_view *view);
/* A position's function, followed by its location unless the key is the function. */
const char *stack_view_describe(const struct stack_view *view, struct frame_symbols *symbols, site_id site);
/* The part that follows the function's name, or NULL. */
const char *stack_view_describe_place(const struct stack_view *view, struct frame_symbols *symbols,
                                      site_id id);
