#include "analysis/tree/hotspot_totals.h"

struct parallel_totals {
    const struct tree *tree;
    struct stack_view stack_view;
    struct hotspot_totals parts[MOST_THREADS];
};

static uint32_t intern_code(struct hotspot_totals *totals, site_id site)
{
    struct key_value values[MOST_SORT_KEYS] = {0};
    for (uint32_t i = 0; i < totals->code_keys.count; i++)
        values[i] = totals->code_keys.keys[i].descriptor->of_site(totals->tree->symbols, site);
    return tuple_table_intern(&totals->codes, values, NULL);
}

static inline uint32_t number_of(struct hotspot_totals *totals, uint32_t group, uint32_t code)
{
    return totals->is_grouped ? key_map_number(&totals->index_of_pair, (uint64_t)group << 32 | code) : code;
}

static uint32_t code_at(struct hotspot_totals *totals, const struct weighted_stack *stack,
                        struct stack_position position)
{
    const struct stack_view *stack_view = &totals->stack_view;
    uint32_t *code_plus_one = &totals->code_plus_one_of_key[stack_view_key(stack_view, stack, position)];
    if (G_UNLIKELY(!*code_plus_one))
        *code_plus_one = intern_code(totals, stack_view_site(stack_view, stack, position)) + 1;
    return *code_plus_one - 1;
}

uint32_t hotspot_totals_find(struct hotspot_totals *totals, const struct weighted_stack *stack,
                             struct stack_position position)
{
    if (stack_view_key(&totals->stack_view, stack, position) >= totals->key_count)
        return NO_INDEX;
    return number_of(totals, stack->group, code_at(totals, stack, position));
}

static void add_spot(struct hotspot_totals *totals, site_id site, uint32_t group, uint32_t code)
{
    const struct hotspot spot = {
        .is_compiled = !totals->stack_view.inline_frames, .site = site, .group = group, .code = code};
    g_array_append_val(totals->spots, spot);
    g_array_set_size(totals->costs, totals->spots->len);
}

static inline struct hotspot *spot_at(const struct hotspot_totals *totals, uint32_t index)
{
    return &g_array_index(totals->spots, struct hotspot, index);
}

static uint32_t find_or_add(struct hotspot_totals *totals, const struct weighted_stack *stack,
                            struct stack_position position)
{
    const uint32_t code = code_at(totals, stack, position);
    const uint32_t index = number_of(totals, stack->group, code);
    if (index == totals->spots->len)
        add_spot(totals, stack_view_site(&totals->stack_view, stack, position), stack->group, code);
    return index;
}

/* With one group, a hotspot's number is its code's. */
static ALWAYS_INLINE uint32_t count_position(struct hotspot_totals *totals,
                                             const struct stack_view *stack_view, bool is_grouped,
                                             const struct weighted_stack *stack, uint32_t stack_plus_one,
                                             struct stack_position position)
{
    const uint32_t known =
        is_grouped ? 0 : totals->code_plus_one_of_key[stack_view_key(stack_view, stack, position)];
    const uint32_t index =
        G_LIKELY(known) ? known - 1
                        : find_or_add(totals, &totals->tree->selection->stacks[stack_plus_one - 1], position);
    struct hotspot *spot = spot_at(totals, index);
    if (stack_view->inline_frames)
        spot->is_compiled |= position.level == 0;
    /* A mask instead of a branch, because the processor cannot predict where a stack recurs. */
    const uint64_t unless_counted = -(uint64_t)(spot->last_stack_plus_one != stack_plus_one);
    spot->last_stack_plus_one = stack_plus_one;
    spot->inferred_votes += inferred_vote(stack_view->symbols, stack, position);
    tally_add(&hotspot_totals_cost(totals, index).total[stack->series],
              (struct tally){stack->samples & unless_counted, stack->weight & unless_counted});
    if (G_UNLIKELY(stack->weight > spot->heaviest)) {
        spot->heaviest = stack->weight;
        spot->site = stack_view_site(stack_view, stack, position);
    }
    return index;
}

/* Callers are shared by many stacks and stay in the cache, so only leaves are worth fetching ahead. */
static ALWAYS_INLINE void prefetch_leaves(const struct stack_view *stack_view,
                                          const struct weighted_stack *stack, uint32_t left)
{
    enum { DISTANCE = 4, FAR = 2 * DISTANCE, FARTHEST = 3 * DISTANCE };
    if (left <= FARTHEST)
        return;
    const struct frame_symbols *symbols = stack_view->symbols;
    prefetch(stack[FARTHEST].frames);
    prefetch(&symbols->function_of_frame[stack[FAR].frames->index]);
    if (stack_view->inline_frames) {
        prefetch(&symbols->sites_of_frame[stack[FAR].frames->index]);
        prefetch(&symbols->sites[frame_symbols_site_of(symbols, *stack[DISTANCE].frames, 0).index]);
    }
}

static ALWAYS_INLINE void count_stacks(struct hotspot_totals *totals, struct stack_view stack_view,
                                       bool is_grouped, struct span span)
{
    const struct selection *selection = totals->tree->selection;
    const bool has_code = totals->code_keys.count > 0;
    for (uint32_t i = span.start; i < span.end && !is_cancelled_at(totals->tree->cancel, i); i++) {
        prefetch_leaves(&stack_view, &selection->stacks[i], span.end - i);
        const struct weighted_stack stack = selection->stacks[i];
        struct stack_position position;
        if (!stack_view_first(&stack_view, &stack, TOWARD_CALLERS, &position))
            continue;
        const uint32_t leaf = count_position(totals, &stack_view, is_grouped, &stack, i + 1, position);
        tally_add(&hotspot_totals_cost(totals, leaf).self[stack.series], stack_tally(&stack));
        spot_at(totals, leaf)->self_count++;
        totals->tree->routed[totals->routed.end++] = (struct routed_cursor){{i, position}, leaf};
        while (has_code && stack_view_next(&stack_view, &stack, TOWARD_CALLERS, &position))
            count_position(totals, &stack_view, is_grouped, &stack, i + 1, position);
    }
}

static void count_span(void *data, unsigned part, struct span span)
{
    struct parallel_totals *counting = data;
    const struct selection *selection = counting->tree->selection;
    const struct stack_view stack_view = counting->stack_view;
    /* A local, so that no two threads write to the same cache line. */
    struct hotspot_totals totals = {
        counting->tree,
        stack_view,
        .code_keys = sort_keys_part(&selection->scope.sort, true),
        .key_count = stack_view_key_count(&stack_view),
        .code_plus_one_of_key = g_new0(uint32_t, stack_view_key_count(&stack_view)),
        .is_grouped = tuple_table_count(&selection->groups) > 1,
        .spots = g_array_new(FALSE, FALSE, sizeof(struct hotspot)),
        .costs = g_array_new(FALSE, TRUE, cost_length(selection->scale.series_count) * sizeof(struct tally)),
        .routed = {span.start, span.start},
    };
    key_value_table_init(&totals.codes, &totals.code_keys);
    if (!stack_view_is_plain(&stack_view) || totals.is_grouped)
        count_stacks(&totals, stack_view, totals.is_grouped, span);
    else if (stack_view.inline_frames)
        count_stacks(&totals, stack_view_plain(stack_view.symbols, true), false, span);
    else
        count_stacks(&totals, stack_view_plain(stack_view.symbols, false), false, span);
    counting->parts[part] = totals;
}

/* Leaves `first` as if it had gone on through the span of `later`. */
static void merge_parts(struct hotspot_totals *first, const struct hotspot_totals *later)
{
    g_autofree uint32_t *new_index = g_new(uint32_t, later->spots->len + 1);
    for (uint32_t i = 0; i < later->spots->len; i++) {
        const struct hotspot *part = spot_at(later, i);
        const uint32_t code =
            tuple_table_intern(&first->codes, tuple_table_at(&later->codes, part->code), NULL);
        new_index[i] = number_of(first, part->group, code);
        if (new_index[i] == first->spots->len)
            add_spot(first, part->site, part->group, code);
        struct hotspot *spot = spot_at(first, new_index[i]);
        if (part->heaviest > spot->heaviest) {
            spot->heaviest = part->heaviest;
            spot->site = part->site;
        }
        spot->is_compiled |= part->is_compiled;
        spot->self_count += part->self_count;
        spot->inferred_votes += part->inferred_votes;
        cost_add(hotspot_totals_cost(first, new_index[i]), hotspot_totals_cost(later, i),
                 first->tree->scale.series_count);
    }
    routed_append(first->tree->routed, &first->routed, later->routed, new_index);
}

void hotspot_totals_init(struct hotspot_totals *totals, const struct tree *tree, struct stack_view view)
{
    struct parallel_totals counting = {tree, .stack_view = view};
    const unsigned parts =
        parallel_for(tree->selection->parallelism, tree->selection->stack_count, count_span, &counting);
    *totals = counting.parts[0];
    for (unsigned part = 1; part < parts; part++) {
        merge_parts(totals, &counting.parts[part]);
        hotspot_totals_deinit(&counting.parts[part]);
    }
}

void hotspot_totals_deinit(struct hotspot_totals *totals)
{
    tuple_table_deinit(&totals->codes);
    key_map_deinit(&totals->index_of_pair);
    g_clear_pointer(&totals->spots, g_array_unref);
    g_clear_pointer(&totals->costs, g_array_unref);
    g_free(totals->code_plus_one_of_key);
}
