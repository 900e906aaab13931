#include "analysis/selection/stack_view.h"

#include <inttypes.h>

static bool is_hidden(const struct stack_view *view, const struct weighted_stack *stack,
                      struct stack_position position)
{
    return view->hidden && view->hidden->data[stack_view_function(view, stack, position).index];
}

/* Of a recursive run the innermost frame is kept, since it has the line that calls on or that is sampled. */
static bool is_folded(const struct stack_view *view, const struct weighted_stack *stack,
                      struct stack_position position)
{
    const function_id function = stack_view_function(view, stack, position);
    while (stack_view_move(view, stack, TOWARD_CALLEES, &position))
        if (!is_hidden(view, stack, position))
            return stack_view_function(view, stack, position).index == function.index;
    return false;
}

struct found_position stack_view_find_shown(struct stack_view view, const struct weighted_stack *stack,
                                            enum direction direction, struct stack_position position)
{
    while (is_hidden(&view, stack, position) || (view.fold_recursion && is_folded(&view, stack, position)))
        if (!stack_view_move(&view, stack, direction, &position))
            return (struct found_position){position, false};
    return (struct found_position){position, true};
}

struct found_position stack_view_find_inline(struct stack_view view, const struct weighted_stack *stack,
                                             struct stack_position position)
{
    const uint16_t count = view.symbols->sites_of_frame[stack->frames[position.frame].index].count;
    for (struct stack_position inner = {position.frame, position.level + 1}; inner.level < count;
         inner.level++)
        if (!is_hidden(&view, stack, inner))
            return (struct found_position){inner, true};
    return (struct found_position){position, false};
}

uint32_t stack_view_key_count(const struct stack_view *view)
{
    return view->key == KEY_FUNCTION ? tuple_table_count(&view->symbols->functions)
           : view->key == KEY_LINE   ? tuple_table_count(&view->symbols->lines)
                                     : view->symbols->site_count;
}

const char *stack_view_describe_place(const struct stack_view *view, struct frame_symbols *symbols,
                                      site_id id)
{
    if (view->key == KEY_FUNCTION)
        return NULL;
    const struct site *site = &symbols->sites[id.index];
    const char *line = frame_symbols_describe_line(symbols, site->line);
    const uint64_t address = symbols->address_of_frame[site->frame.index].address;
    if (view->key == KEY_ADDRESS && address && frame_symbols_line(symbols, site->line)->file)
        return string_pool_printf(&symbols->strings, "%s@0x%" PRIx64, line, address);
    /* Code without a symbol is named by its address already. */
    return line[0] && line != frame_symbols_function(symbols, site->function)->name ? line : NULL;
}

const char *stack_view_describe(const struct stack_view *view, struct frame_symbols *symbols, site_id site)
{
    const char *name = frame_symbols_function(symbols, symbols->sites[site.index].function)->name;
    const char *place = stack_view_describe_place(view, symbols, site);
    return place ? string_pool_printf(&symbols->strings, "%s %s", name, place) : name;
}
