#include "analysis/selection/chains.h"

#include "base/containers/bulk.h"

bool chains_try_init(struct chains *chains, const struct selection *selection,
                     const struct stack_view *stack_view, enum direction direction,
                     const struct stack_cursor *cursors, uint32_t count, const atomic_bool *cancel)
{
    sequence_table_init(&chains->keys);
    chains->series_count = selection->scale.series_count;
    chains->weights = g_new0(struct tally, ((size_t)count + 1) * chains->series_count);
    chains->chain_of_cursor = g_new(uint32_t, count);
    chains->site_of_key = g_new(site_id, stack_view_key_count(stack_view));
    size_t capacity = 0;
    g_autofree uint32_t *keys = NULL;
    for (uint32_t i = 0; i < count && !is_cancelled_at(cancel, i); i++) {
        const struct weighted_stack *stack = &selection->stacks[cursors[i].stack];
        struct stack_position position = cursors[i].position;
        uint32_t length = 0;
        do {
            if (length == capacity)
                keys = g_renew(uint32_t, keys, capacity = 2 * capacity + 64);
            keys[length] = stack_view_key(stack_view, stack, position);
            chains->site_of_key[keys[length++]] = stack_view_site(stack_view, stack, position);
        } while (stack_view_next(stack_view, stack, direction, &position));
        const uint32_t chain = sequence_table_intern(&chains->keys, keys, length);
        chains->chain_of_cursor[i] = chain;
        tally_add(&chains->weights[(size_t)chain * chains->series_count + stack->series], stack_tally(stack));
    }
    return !is_cancelled(cancel);
}

void chains_deinit(struct chains *chains)
{
    sequence_table_deinit(&chains->keys);
    g_free(chains->weights);
    g_free(chains->chain_of_cursor);
    g_free(chains->site_of_key);
}

struct stack_cursor *cursors_at_start(const struct selection *selection, const struct stack_view *stack_view,
                                      enum direction direction, uint32_t *count)
{
    struct stack_cursor *cursors = bulk_alloc_resident((selection->stack_count + 1ULL) * sizeof *cursors);
    *count = 0;
    for (uint32_t i = 0; i < selection->stack_count; i++) {
        cursors[*count].stack = i;
        *count += stack_view_first(stack_view, &selection->stacks[i], direction, &cursors[*count].position);
    }
    return cursors;
}
