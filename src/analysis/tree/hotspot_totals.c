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

/* With one group, a hotspot's number is its code's. */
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

/* Adds a stack to a hotspot's total, unless it has been added already. */
static ALWAYS_INLINE void count_once(struct hotspot *spot, struct tally *total, struct tally tally,
                                     uint32_t stack_plus_one, bool is_inferred)
{
    /* A mask instead of a branch, because the processor cannot predict where a stack recurs. */
    const uint64_t unless_counted = -(uint64_t)(spot->last_stack_plus_one != stack_plus_one);
    spot->last_stack_plus_one = stack_plus_one;
    tally_add(total, (struct tally){tally.samples & unless_counted, tally.weight & unless_counted});
    if (G_UNLIKELY(is_inferred))
        spot->inferred_samples += tally.samples & unless_counted;
}

static void count_self(struct hotspot_totals *totals, uint32_t number, struct stack_cursor leaf)
{
    const struct weighted_stack *stack = &totals->tree->selection->stacks[leaf.stack];
    tally_add(&hotspot_totals_cost(totals, number).self[stack->series], stack_tally(stack));
    spot_at(totals, number)->self_count++;
    totals->tree->routed[totals->routed.end++] = (struct routed_cursor){leaf, number};
}

static uint32_t count_position(struct hotspot_totals *totals, struct stack_cursor cursor)
{
    const struct stack_view *view = &totals->stack_view;
    const struct weighted_stack *stack = &totals->tree->selection->stacks[cursor.stack];
    const uint32_t number = find_or_add(totals, stack, cursor.position);
    struct hotspot *spot = spot_at(totals, number);
    spot->is_compiled |= cursor.position.level == 0;
    count_once(spot, &hotspot_totals_cost(totals, number).total[stack->series], stack_tally(stack),
               cursor.stack + 1,
               frame_symbols_is_inferred(view->symbols, stack->frames[cursor.position.frame]));
    if (stack->weight > spot->heaviest) {
        spot->heaviest = stack->weight;
        spot->site = stack_view_site(view, stack, cursor.position);
    }
    return number;
}

/* This serves every query. */
static void count_by_positions(struct hotspot_totals *totals, struct span span)
{
    const struct stack_view view = totals->stack_view;
    for (uint32_t i = span.start; i < span.end && !is_cancelled_at(totals->tree->cancel, i); i++) {
        const struct weighted_stack *stack = &totals->tree->selection->stacks[i];
        struct stack_cursor cursor = {.stack = i};
        if (!stack_view_first(&view, stack, TOWARD_CALLERS, &cursor.position))
            continue;
        count_self(totals, count_position(totals, cursor), cursor);
        while (totals->code_keys.count && stack_view_next(&view, stack, TOWARD_CALLERS, &cursor.position))
            count_position(totals, cursor);
    }
}

/* In most queries, a frame (with inline frames, a site) counts for the same hotspot in whichever stack it is.
 * Its slot then holds all that the loop needs: the hotspot's number, above these bits. */
enum { SLOT_IS_KNOWN = 1, SLOT_IS_SHOWN = 2, SLOT_IS_INFERRED = 4, SLOT_FLAG_BITS = 3 };

static uint32_t fill_slot(struct hotspot_totals *totals, struct stack_cursor cursor)
{
    const struct stack_view *view = &totals->stack_view;
    const struct weighted_stack *stack = &totals->tree->selection->stacks[cursor.stack];
    if (view->hidden && view->hidden->data[stack_view_function(view, stack, cursor.position).index])
        return SLOT_IS_KNOWN;
    const uint32_t number = find_or_add(totals, stack, cursor.position);
    spot_at(totals, number)->is_compiled |= cursor.position.level == 0;
    const bool is_inferred = frame_symbols_is_inferred(view->symbols, stack->frames[cursor.position.frame]);
    return number << SLOT_FLAG_BITS | SLOT_IS_KNOWN | SLOT_IS_SHOWN | (is_inferred ? SLOT_IS_INFERRED : 0);
}

/* The slots of a frame's levels follow one another. */
static ALWAYS_INLINE struct span slots_of_frame(const struct frame_symbols *symbols, bool inline_frames,
                                                frame_id frame)
{
    const struct frame_sites *sites = &symbols->sites_of_frame[frame.index];
    return inline_frames ? (struct span){sites->first.index, sites->first.index + sites->count}
                         : (struct span){frame.index, frame.index + 1};
}

static ALWAYS_INLINE void count_stack_by_slots(struct hotspot_totals *totals, bool inline_frames,
                                               uint32_t index)
{
    const struct frame_symbols *symbols = totals->stack_view.symbols;
    const struct weighted_stack stack = totals->tree->selection->stacks[index];
    const size_t stride = cost_length(totals->tree->scale.series_count);
    uint32_t *slots = totals->slots;
    struct hotspot *spots = spot_at(totals, 0);
    struct tally *sums = &hotspot_totals_cost(totals, 0).total[stack.series];
    bool is_leaf = true;
    for (uint32_t frame = 0; frame < stack.depth; frame++) {
        const struct span levels = slots_of_frame(symbols, inline_frames, stack.frames[frame]);
        for (uint32_t at = levels.end; at-- > levels.start;) {
            const struct stack_position position = {(uint16_t)frame, (uint16_t)(at - levels.start)};
            uint32_t slot = slots[at];
            if (G_UNLIKELY(!slot)) {
                slot = slots[at] = fill_slot(totals, (struct stack_cursor){index, position});
                spots = spot_at(totals, 0);
                sums = &hotspot_totals_cost(totals, 0).total[stack.series];
            }
            if (!(slot & SLOT_IS_SHOWN))
                continue;
            const uint32_t number = slot >> SLOT_FLAG_BITS;
            count_once(&spots[number], &sums[number * stride], stack_tally(&stack), index + 1,
                       slot & SLOT_IS_INFERRED);
            if (G_UNLIKELY(stack.weight > spots[number].heaviest)) {
                spots[number].heaviest = stack.weight;
                spots[number].site = frame_symbols_site_of(symbols, stack.frames[frame], position.level);
            }
            if (G_UNLIKELY(is_leaf))
                count_self(totals, number, (struct stack_cursor){index, position});
            is_leaf = false;
        }
    }
}

/* Callers are shared by many stacks and stay in the cache, so only leaves are worth fetching ahead. */
static ALWAYS_INLINE void prefetch_leaves(const struct hotspot_totals *totals, bool inline_frames,
                                          const struct weighted_stack *stack, uint32_t left)
{
    enum { DISTANCE = 4, FAR = 2 * DISTANCE, FARTHEST = 3 * DISTANCE };
    if (left <= FARTHEST)
        return;
    const struct frame_symbols *symbols = totals->stack_view.symbols;
    prefetch(stack[FARTHEST].frames);
    if (inline_frames)
        prefetch(&symbols->sites_of_frame[stack[FAR].frames->index]);
    prefetch(&totals->slots[slots_of_frame(symbols, inline_frames, *stack[DISTANCE].frames).start]);
}

static ALWAYS_INLINE void count_by_slots(struct hotspot_totals *totals, bool inline_frames, struct span span)
{
    const struct frame_symbols *symbols = totals->stack_view.symbols;
    totals->slots = g_new0(uint32_t, inline_frames ? symbols->site_count : symbols->frame_count);
    for (uint32_t i = span.start; i < span.end && !is_cancelled_at(totals->tree->cancel, i); i++) {
        prefetch_leaves(totals, inline_frames, &totals->tree->selection->stacks[i], span.end - i);
        count_stack_by_slots(totals, inline_frames, i);
    }
    g_clear_pointer(&totals->slots, g_free);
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
        .spots = g_array_sized_new(FALSE, FALSE, sizeof(struct hotspot), 1),
        .costs = g_array_sized_new(FALSE, TRUE,
                                   cost_length(selection->scale.series_count) * sizeof(struct tally), 1),
        .routed = {span.start, span.start},
    };
    key_value_table_init(&totals.codes, &totals.code_keys);
    if (stack_view.fold_recursion || totals.is_grouped || !totals.code_keys.count)
        count_by_positions(&totals, span);
    else if (stack_view.inline_frames)
        count_by_slots(&totals, true, span);
    else
        count_by_slots(&totals, false, span);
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
        spot->inferred_samples += part->inferred_samples;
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
