#include "analysis/selection/stack_search.h"

struct stack_scan {
    const struct weighted_stack *stacks;
    const bool *frame_matches;
    bool is_leaf_only;
    const atomic_bool *cancel;
    bool *stack_matches;
};

static bool frame_has_function(const struct frame_symbols *symbols, const struct stack_search *search,
                               frame_id frame)
{
    const uint32_t innermost = search->inlined_too ? symbols->sites_of_frame[frame.index].count - 1 : 0;
    for (uint32_t level = search->is_leaf_only ? innermost : 0; level <= innermost; level++) {
        const struct site *site = &symbols->sites[frame_symbols_site_of(symbols, frame, level).index];
        const function_id function = site->function;
        if (search->line && site->line.index != search->line->index)
            continue;
        if (search->functions ? search->functions[function.index] : function.index == search->function.index)
            return true;
    }
    return false;
}

static void scan_span(void *data, unsigned part G_GNUC_UNUSED, struct span span)
{
    const struct stack_scan *scan = data;
    for (uint32_t i = span.start; i < span.end && !is_cancelled_at(scan->cancel, i); i++) {
        const frame_id *frame = scan->stacks[i].frames;
        const frame_id *end = frame + (scan->is_leaf_only ? 1 : scan->stacks[i].depth);
        prefetch_ahead(frame, 2);
        while (frame < end && !scan->frame_matches[frame->index])
            frame++;
        scan->stack_matches[i] = frame < end;
    }
}

bool *selection_search_stacks(const struct selection *selection, struct stack_search search,
                              const atomic_bool *cancel)
{
    const struct frame_symbols *symbols = selection->symbols;
    g_autofree bool *frame_matches = g_new(bool, (size_t)symbols->frame_count + 1);
    for (frame_id frame = {0}; frame.index < symbols->frame_count; frame.index++)
        frame_matches[frame.index] = frame_has_function(symbols, &search, frame);
    struct stack_scan scan = {selection->stacks, frame_matches, search.is_leaf_only, cancel,
                              g_new0(bool, (size_t)selection->stack_count + 1)};
    parallel_for(selection->parallelism, selection->stack_count, scan_span, &scan);
    return scan.stack_matches;
}
