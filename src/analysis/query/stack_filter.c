#include "analysis/query/stack_filter.h"

#include "analysis/query/stack_view.h"

static bool hides_frames(const struct filter *filter)
{
    return filter->kind >= FILTER_HIDE;
}

void selection_follow_symbols(struct selection *selection)
{
    const uint32_t count = tuple_table_count(&selection->symbols->functions);
    while (selection->hidden && selection->hidden->len < count) {
        guint8 is_hidden = false;
        for (uint32_t i = 0; i < selection->scope.filter_count && !is_hidden; i++)
            is_hidden = hides_frames(selection->scope.filters[i]) &&
                        filter_matches_function(selection->scope.filters[i], selection->symbols,
                                                (function_id){selection->hidden->len});
        g_byte_array_append(selection->hidden, &is_hidden, 1);
    }
}

struct stack_filtering {
    struct selection *selection;
    const struct filter *filter;
    bool *frame_matches;
    struct span kept[MOST_THREADS]; /* at the start of each span */
};

static bool has_match(const bool *frame_matches, const frame_id *frames, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (frame_matches[frames[i].index])
            return true;
    return false;
}

static bool looks_past_leaf(const struct filter *filter)
{
    return filter->kind == FILTER_FOCUS || filter->kind == FILTER_IGNORE;
}

static void filter_span(void *data, unsigned part, struct span span)
{
    struct stack_filtering *stack_filtering = data;
    struct weighted_stack *stacks = stack_filtering->selection->stacks;
    uint32_t end = span.start;
    for (uint32_t i = span.start; i < span.end; i++) {
        prefetch_ahead(stacks[i].frames, 2);
        const uint32_t depth = looks_past_leaf(stack_filtering->filter) ? stacks[i].depth : 1;
        if (has_match(stack_filtering->frame_matches, stacks[i].frames, depth) !=
            (stack_filtering->filter->kind == FILTER_IGNORE))
            stacks[end++] = stacks[i];
    }
    stack_filtering->kept[part] = (struct span){span.start, end};
}

static bool *match_frames(const struct selection *selection, const struct filter *filter)
{
    const struct frame_symbols *symbols = selection->symbols;
    const uint32_t function_count = tuple_table_count(&symbols->functions);
    g_autofree bool *function_matches = g_new(bool, function_count);
    for (uint32_t i = 0; i < function_count; i++)
        function_matches[i] = filter_matches_function(filter, symbols, (function_id){i});
    const struct stack_view stack_view = stack_view_plain(symbols, selection->scope.inline_frames);
    bool *frame_matches = g_new0(bool, symbols->frame_count);
    for (frame_id frame = {0}; frame.index < symbols->frame_count; frame.index++) {
        const uint16_t innermost = stack_view_innermost_level(&stack_view, frame);
        for (uint32_t level = looks_past_leaf(filter) ? 0 : innermost; level <= innermost; level++)
            frame_matches[frame.index] |=
                function_matches[symbols->sites[frame_symbols_site_of(symbols, frame, level).index]
                                     .function.index];
    }
    return frame_matches;
}

/* Looks at the stack as it was recorded, before any frame is hidden or folded. */
static void apply_stack_filter(struct selection *selection, const struct filter *filter)
{
    struct stack_filtering stack_filtering = {selection, filter,
                                              .frame_matches = match_frames(selection, filter)};
    const unsigned parts =
        parallel_for(selection->parallelism, selection->stack_count, filter_span, &stack_filtering);
    selection->stack_count = 0;
    selection_append_stacks(selection, stack_filtering.kept, parts);
    g_free(stack_filtering.frame_matches);
}

/* A sample with no frame left has no caller to charge, and goes. */
static void drop_hidden_stacks(struct selection *selection)
{
    const struct stack_view stack_view = stack_view_of(selection, KEY_FUNCTION);
    uint32_t kept = 0;
    struct stack_position position;
    for (uint32_t i = 0; i < selection->stack_count; i++)
        if (stack_view_first(&stack_view, &selection->stacks[i], TOWARD_CALLERS, &position))
            selection->stacks[kept++] = selection->stacks[i];
    selection->stack_count = kept;
}

void selection_filter_stacks(struct selection *selection)
{
    for (uint32_t i = 0; i < selection->scope.filter_count; i++) {
        const struct filter *filter = selection->scope.filters[i];
        if (hides_frames(filter) && !selection->hidden)
            selection->hidden = g_byte_array_new();
        else if (!hides_frames(filter) && filter->kind > FILTER_TIME)
            apply_stack_filter(selection, filter);
    }
    selection_follow_symbols(selection);
    if (selection->hidden)
        drop_hidden_stacks(selection);
}
