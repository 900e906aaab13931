#include "analysis/tree/hotspot_totals.h"

#include "analysis/tree/position_slots.h"
#include "base/containers/bulk.h"

struct parallel_totals {
    const struct tree *tree;
    struct stack_view stack_view;
    uint32_t *slots; /* NULL where a position's hotspot depends on its stack */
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

/* A hotspot takes its names from its heaviest stack. In a comparison that is a new one if there is any, since
 * a line that stayed may now be in a function of another name. */
static inline uint64_t rank_of(const struct weighted_stack *stack)
{
    return stack->weight | (uint64_t)(stack->series == SIDE_NEW) << 63;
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
    if (rank_of(stack) > spot->heaviest) {
        spot->heaviest = rank_of(stack);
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

/* With inline frames `slots` are the stack's own, and without they are those of all frames. Gathering those
 * too would take twice as long on some processors, which stop running ahead when they read what they have
 * just written. */
static ALWAYS_INLINE uint32_t slot_in_stack(bool inline_frames, const uint32_t *slots, const frame_id *frames,
                                            size_t index)
{
    return slots[inline_frames ? index : frames[index].index];
}

static ALWAYS_INLINE void count_stack_by_slots(struct hotspot_totals *totals, bool inline_frames,
                                               uint32_t index, const uint32_t *slots, size_t count)
{
    const struct stack_view *view = &totals->stack_view;
    const struct weighted_stack *stack = &totals->tree->selection->stacks[index];
    const struct tally tally = stack_tally(stack);
    const uint64_t rank = rank_of(stack);
    const frame_id *frames = stack->frames;
    const size_t stride = cost_length(totals->tree->scale.series_count);
    const uint32_t *code_plus_one_of_key = totals->code_plus_one_of_key;
    struct hotspot *spots = spot_at(totals, 0);
    struct tally *sums = &hotspot_totals_cost(totals, 0).total[stack->series];
    struct slot_finder finder = {0};
    size_t leaf = 0;
    while (leaf < count && !(slot_in_stack(inline_frames, slots, frames, leaf) & SLOT_IS_SHOWN))
        leaf++;
    for (size_t at = leaf; at < count; at++) {
        const uint32_t slot = slot_in_stack(inline_frames, slots, frames, at);
        if (!(slot & SLOT_IS_SHOWN))
            continue;
        uint32_t number = code_plus_one_of_key[slot >> SLOT_FLAG_BITS] - 1;
        if (G_UNLIKELY(number == NO_INDEX)) {
            number = find_or_add(totals, stack, stack_slots_position(&finder, view, stack, at));
            spots = spot_at(totals, 0);
            sums = &hotspot_totals_cost(totals, 0).total[stack->series];
        }
        struct hotspot *spot = &spots[number];
        if (inline_frames)
            spot->is_compiled |= (slot & SLOT_IS_COMPILED) != 0;
        count_once(spot, &sums[number * stride], tally, index + 1, slot & SLOT_IS_INFERRED);
        if (G_UNLIKELY(rank > spot->heaviest)) {
            spot->heaviest = rank;
            spot->site = stack_view_site(view, stack, stack_slots_position(&finder, view, stack, at));
        }
    }
    if (leaf < count)
        count_self(
            totals,
            code_plus_one_of_key[slot_in_stack(inline_frames, slots, frames, leaf) >> SLOT_FLAG_BITS] - 1,
            (struct stack_cursor){index, stack_slots_position(&(struct slot_finder){0}, view, stack, leaf)});
}

/* Callers are shared by many stacks and stay in the cache, so only leaves are worth fetching ahead. */
static inline void prefetch_leaves(const struct stack_view *view, const uint32_t *slots,
                                   const struct weighted_stack *stack, uint32_t left)
{
    enum { DISTANCE = 4, FAR = 2 * DISTANCE, FARTHEST = 3 * DISTANCE };
    if (left <= FARTHEST)
        return;
    const struct frame_sites *sites = view->symbols->sites_of_frame;
    const frame_id leaf = *stack[DISTANCE].frames;
    prefetch(stack[FARTHEST].frames);
    prefetch(stack[FARTHEST].frames + stack[FARTHEST].depth - 1);
    if (view->inline_frames)
        prefetch(&sites[stack[FAR].frames->index]);
    prefetch(&slots[view->inline_frames ? sites[leaf.index].first.index : leaf.index]);
}

static void count_by_slots(struct hotspot_totals *totals, const uint32_t *slots, struct span span)
{
    const struct stack_view view = totals->stack_view;
    struct stack_slots room = {0};
    for (uint32_t i = span.start; i < span.end && !is_cancelled_at(totals->tree->cancel, i); i++) {
        const struct weighted_stack *stack = &totals->tree->selection->stacks[i];
        prefetch_leaves(&view, slots, stack, span.end - i);
        if (view.inline_frames) {
            const size_t count = stack_slots_gather(&room, &view, slots, stack);
            count_stack_by_slots(totals, true, i, room.slots, count);
        } else {
            count_stack_by_slots(totals, false, i, slots, stack->depth);
        }
    }
    g_free(room.slots);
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
    if (counting->slots)
        count_by_slots(&totals, counting->slots, span);
    else
        count_by_positions(&totals, span);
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
    const struct selection *selection = tree->selection;
    if (!view.fold_recursion && tuple_table_count(&selection->groups) <= 1 &&
        sort_keys_part(&selection->scope.sort, true).count)
        counting.slots = position_slots_new(&view);
    const unsigned parts =
        parallel_for(tree->selection->parallelism, tree->selection->stack_count, count_span, &counting);
    bulk_free(counting.slots);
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
