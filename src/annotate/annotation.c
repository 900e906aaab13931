#include "annotate/annotation.h"

#include "analysis/selection/stack_search.h"
#include "analysis/selection/stack_view.h"
#include "base/containers/key_map.h"

struct annotator {
    const struct selection *selection;
    struct stack_view stack_view;
    struct annotation *annotation;
    bool takes_both;
    struct key_map index_of_site;
};

static struct function_reference refer_to(const struct frame_symbols *symbols, function_id function)
{
    return (struct function_reference){function, frame_symbols_function(symbols, function)->name};
}

static struct annotated_site describe_site(const struct annotator *annotator,
                                           const struct weighted_stack *stack, struct stack_position position)
{
    const struct frame_symbols *symbols = annotator->stack_view.symbols;
    const site_id id = stack_view_site(&annotator->stack_view, stack, position);
    const struct site *site = &symbols->sites[id.index];
    const struct frame *frame = profile_frame(symbols->profile, site->frame);
    const struct code_line *line = annotator->annotation->is_of_base
                                       ? frame_symbols_own_line(symbols, id)
                                       : frame_symbols_line(symbols, site->line);
    struct annotated_site described = {
        frame->module,        symbols->address_of_frame[site->frame.index].address,
        !frame->input_levels, symbols->address_of_frame[site->frame.index].is_unplaced,
        position.level,       line->file,
        line->number,         .is_old = line->is_old};
    if (position.level)
        described.host = refer_to(symbols, site[-1].function);
    if (stack_view_enter_inline(&annotator->stack_view, stack, &position))
        described.inlined = refer_to(symbols, stack_view_function(&annotator->stack_view, stack, position));
    return described;
}

/* Which of the annotation's series a stack counts for, or NO_INDEX. */
static uint32_t series_of(const struct annotator *annotator, const struct weighted_stack *stack)
{
    const struct scale *scale = &annotator->selection->scale;
    if (annotator->takes_both)
        return stack->series;
    if (stack->series < scale_sides(scale))
        return stack->series == (annotator->annotation->is_of_base ? SIDE_BASE : SIDE_NEW) ? SIDE_NEW
                                                                                           : NO_INDEX;
    return stack->series < scale_first_run(scale) ? stack->series + 1 - scale_sides(scale) : NO_INDEX;
}

static void add_pass(struct annotator *annotator, uint32_t stack_index, struct stack_position position)
{
    struct annotation *annotation = annotator->annotation;
    const struct weighted_stack *stack = &annotator->selection->stacks[stack_index];
    const uint32_t series = series_of(annotator, stack);
    if (series == NO_INDEX)
        return;
    struct site_sample sample = {
        stack_index,
        key_map_number(&annotator->index_of_site,
                       stack_view_site(&annotator->stack_view, stack, position).index),
        series, .tally = stack_tally(stack)};
    if (sample.site == annotation->sites->len) {
        const struct annotated_site site = describe_site(annotator, stack, position);
        g_array_append_val(annotation->sites, site);
    }
    g_array_index(annotation->sites, struct annotated_site, sample.site).weight +=
        sample.series == SIDE_NEW ? stack->weight : 0;
    if (stack_view_next(&annotator->stack_view, stack, TOWARD_CALLEES, &position))
        sample.callee = refer_to(annotator->stack_view.symbols,
                                 stack_view_function(&annotator->stack_view, stack, position));
    g_array_append_val(annotation->site_samples, sample);
}

/* The chosen event on one side, and then the further events. */
static struct scale scale_of_side(const struct scale *scale, enum side side, bool normalize)
{
    struct scale own = scale_of_series(scale, side);
    /* Percentages are of the same whole as a row's. */
    if (scale->compares && !normalize)
        own.whole[SIDE_NEW].weight =
            scale_run_count(scale)
                ? (uint64_t)(scale_weigh(scale, scale->whole) / (side == SIDE_BASE ? scale->base_factor : 1))
                : MAX(scale->whole[SIDE_NEW].weight, scale->whole[SIDE_BASE].weight);
    for (uint32_t i = scale_sides(scale); i < scale_first_run(scale); i++) {
        own.series[own.series_count] = scale->series[i];
        own.whole[own.series_count++] = scale->whole[i];
    }
    return own;
}

struct cursor_list {
    const struct selection *selection;
    const struct stack_cursor *cursors;
    uint32_t count;
    const atomic_bool *cancel;
};

static struct annotation *annotate_cursors(struct annotation model, struct cursor_list list, bool takes_both)
{
    struct annotation *annotation = g_memdup2(&model, sizeof model);
    annotation->sites = g_array_new(FALSE, FALSE, sizeof(struct annotated_site));
    annotation->site_samples = g_array_sized_new(FALSE, FALSE, sizeof(struct site_sample), list.count);
    struct annotator annotator = {list.selection,
                                  {list.selection->symbols, .hidden = list.selection->hidden},
                                  annotation,
                                  .takes_both = takes_both};
    for (uint32_t i = 0; i < list.count && !is_cancelled_at(list.cancel, i); i++)
        add_pass(&annotator, list.cursors[i].stack, list.cursors[i].position);
    key_map_deinit(&annotator.index_of_site);
    return annotation;
}

struct annotation *annotation_of_cursors(const struct selection *selection, struct annotation_query query,
                                         const struct stack_cursor *cursors, uint32_t count)
{
    bool are_known = !selection->symbols->awaits_alignment;
    bool has_series[MOST_SERIES] = {false};
    for (uint32_t i = 0; i < count && !is_cancelled_at(query.cancel, i); i++) {
        const struct weighted_stack *stack = &selection->stacks[cursors[i].stack];
        are_known &= frame_symbols_want(selection->symbols, stack->frames[cursors[i].position.frame]);
        has_series[stack->series] = true;
    }
    if (!are_known || is_cancelled(query.cancel))
        return NULL;
    const bool is_of_base = selection->scale.compares && has_series[SIDE_BASE] && !has_series[SIDE_NEW];
    struct annotation model = {
        .function = refer_to(selection->symbols, query.function),
        .module = frame_symbols_function(selection->symbols, query.function)->identity.module,
        .scale = scale_of_side(&selection->scale, is_of_base ? SIDE_BASE : SIDE_NEW, query.normalize),
        .is_of_base = is_of_base,
        .alignment = selection->symbols->alignment,
    };
    const struct cursor_list list = {selection, cursors, count, query.cancel};
    struct annotation *annotation = annotate_cursors(model, list, false);
    model.scale = selection->scale;
    if (query.normalize)
        scale_normalize(&model.scale);
    annotation->both = selection->scale.compares ? annotate_cursors(model, list, true) : NULL;
    if (is_cancelled(query.cancel))
        g_clear_pointer(&annotation, annotation_free);
    return annotation;
}

static bool want_module(struct frame_symbols *symbols, const char *module)
{
    bool are_known = true;
    for (uint32_t i = 0; i < symbols->frame_count; i++)
        if (frame_symbols_function(symbols, symbols->function_of_frame[i])->identity.module == module)
            are_known &= frame_symbols_want(symbols, (frame_id){i});
    return are_known;
}

static void add_levels(GArray *cursors, const struct frame_symbols *symbols, function_id function,
                       struct stack_cursor cursor, frame_id frame, bool inlined_too)
{
    const uint16_t count = inlined_too ? symbols->sites_of_frame[frame.index].count : 1;
    for (; cursor.position.level < count; cursor.position.level++)
        if (symbols->sites[frame_symbols_site_of(symbols, frame, cursor.position.level).index]
                .function.index == function.index)
            g_array_append_val(cursors, cursor);
}

struct annotation *annotation_of_stacks(const struct selection *selection, struct annotation_query query,
                                        bool inlined_too, uint32_t group)
{
    struct frame_symbols *symbols = selection->symbols;
    if (inlined_too &&
        !want_module(symbols, frame_symbols_function(symbols, query.function)->identity.module))
        return NULL;
    g_autofree bool *holds_it = selection_search_stacks(
        selection, (struct stack_search){.function = query.function, .inlined_too = inlined_too},
        query.cancel);
    g_autoptr(GArray) cursors = g_array_new(FALSE, FALSE, sizeof(struct stack_cursor));
    for (uint32_t i = 0; i < selection->stack_count && !is_cancelled_at(query.cancel, i); i++) {
        const struct weighted_stack *stack = &selection->stacks[i];
        if (!holds_it[i] || (group != NO_INDEX && group != stack->group))
            continue;
        for (uint32_t frame = 0; frame < stack->depth; frame++)
            add_levels(cursors, symbols, query.function, (struct stack_cursor){i, {(uint16_t)frame, 0}},
                       stack->frames[frame], inlined_too);
    }
    return annotation_of_cursors(selection, query, (const struct stack_cursor *)cursors->data, cursors->len);
}

/* NOLINTNEXTLINE(misc-no-recursion): `both` has no `both` of its own. */
void annotation_free(struct annotation *annotation)
{
    g_clear_pointer(&annotation->both, annotation_free);
    g_array_unref(annotation->sites);
    g_array_unref(annotation->site_samples);
    g_free(annotation);
}

struct tally *annotation_sum(const struct annotation *annotation, const uint32_t *bucket_of_site,
                             enum self_rule rule, struct arena *arena, uint32_t bucket_count)
{
    const uint32_t series_count = annotation->scale.series_count;
    struct tally *costs = costs_new(arena, series_count, bucket_count);
    g_autofree uint32_t *in_total = g_new0(uint32_t, bucket_count); /* the last stack counted, plus one */
    g_autofree uint32_t *in_self = g_new0(uint32_t, bucket_count);
    for (guint i = 0; i < annotation->site_samples->len; i++) {
        const struct site_sample *sample = &g_array_index(annotation->site_samples, struct site_sample, i);
        const uint32_t bucket = bucket_of_site[sample->site];
        if (bucket == NO_INDEX)
            continue;
        if (in_total[bucket] != sample->stack + 1)
            tally_add(&cost_at(costs, series_count, bucket).total[sample->series], sample->tally);
        in_total[bucket] = sample->stack + 1;
        const bool is_self =
            !sample->callee.name &&
            (rule == SELF_OF_CODE || !annotation_site(annotation, sample->site)->inlined.name);
        if (is_self && in_self[bucket] != sample->stack + 1) {
            tally_add(&cost_at(costs, series_count, bucket).self[sample->series], sample->tally);
            in_self[bucket] = sample->stack + 1;
        }
    }
    return costs;
}
