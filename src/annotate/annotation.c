#include "annotate/annotation.h"

#include "analysis/query/stack_view.h"
#include "base/containers/key_map.h"

struct annotator {
    const struct selection *selection;
    struct stack_view stack_view;
    struct annotation *annotation;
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
    const struct site *site = &symbols->sites[stack_view_site(&annotator->stack_view, stack, position).index];
    const struct frame *frame = profile_frame(symbols->profile, site->frame);
    const struct code_line *line = frame_symbols_line(symbols, site->line);
    struct annotated_site described = {
        frame->module,        symbols->address_of_frame[site->frame.index].address,
        !frame->input_levels, position.level,
        line->file,           .line = line->number};
    if (position.level)
        described.host = refer_to(symbols, site[-1].function);
    if (stack_view_enter_inline(&annotator->stack_view, stack, &position))
        described.inlined = refer_to(symbols, stack_view_function(&annotator->stack_view, stack, position));
    return described;
}

static void add_pass(struct annotator *annotator, uint32_t stack_index, struct stack_position position)
{
    struct annotation *annotation = annotator->annotation;
    const struct weighted_stack *stack = &annotator->selection->stacks[stack_index];
    if (stack->side != (annotation->is_of_base ? SIDE_BASE : SIDE_NEW))
        return;
    struct pass pass = {stack_index,
                        key_map_number(&annotator->index_of_site,
                                       stack_view_site(&annotator->stack_view, stack, position).index),
                        .tally = stack_tally(stack)};
    if (pass.site == annotation->sites->len) {
        const struct annotated_site site = describe_site(annotator, stack, position);
        g_array_append_val(annotation->sites, site);
    }
    g_array_index(annotation->sites, struct annotated_site, pass.site).weight += stack->weight;
    if (stack_view_next(&annotator->stack_view, stack, TOWARD_CALLEES, &position))
        pass.callee = refer_to(annotator->stack_view.symbols,
                               stack_view_function(&annotator->stack_view, stack, position));
    g_array_append_val(annotation->passes, pass);
}

struct annotation *annotation_of_cursors(const struct selection *selection, function_id function,
                                         const struct stack_cursor *cursors, uint32_t count, bool normalize)
{
    bool are_known = true;
    bool has_new = false;
    for (uint32_t i = 0; i < count; i++) {
        const struct weighted_stack *stack = &selection->stacks[cursors[i].stack];
        are_known &= frame_symbols_want(selection->symbols, stack->frames[cursors[i].position.frame]);
        has_new |= stack->side == SIDE_NEW;
    }
    if (!are_known)
        return NULL;
    struct annotation *annotation = g_new(struct annotation, 1);
    *annotation = (struct annotation){
        .function = refer_to(selection->symbols, function),
        .module = frame_symbols_function(selection->symbols, function)->identity.module,
        .scale = selection->scale,
        .is_of_base = count && !has_new,
        .sites = g_array_new(FALSE, FALSE, sizeof(struct annotated_site)),
        .passes = g_array_sized_new(FALSE, FALSE, sizeof(struct pass), count),
    };
    annotation->scale.whole[SIDE_NEW] = selection->scale.whole[annotation->is_of_base ? SIDE_BASE : SIDE_NEW];
    /* Percentages are of the same whole as a row's. */
    if (!normalize)
        annotation->scale.whole[SIDE_NEW].weight =
            MAX(selection->scale.whole[SIDE_NEW].weight, selection->scale.whole[SIDE_BASE].weight);
    annotation->scale.whole[SIDE_BASE] = (struct tally){0};
    annotation->scale.compares = false;
    struct annotator annotator = {
        selection, {selection->symbols, .hidden = selection->hidden}, .annotation = annotation};
    for (uint32_t i = 0; i < count; i++)
        add_pass(&annotator, cursors[i].stack, cursors[i].position);
    key_map_deinit(&annotator.index_of_site);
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

struct annotation *annotation_of_function(const struct selection *selection, function_id function,
                                          bool inlined_too, uint32_t group, bool normalize)
{
    struct frame_symbols *symbols = selection->symbols;
    if (inlined_too && !want_module(symbols, frame_symbols_function(symbols, function)->identity.module))
        return NULL;
    g_autofree bool *frame_has_it = g_new0(bool, symbols->frame_count);
    for (const struct site *site = symbols->sites; site < symbols->sites + symbols->site_count; site++)
        frame_has_it[site->frame.index] |= site->function.index == function.index;
    g_autoptr(GArray) cursors = g_array_new(FALSE, FALSE, sizeof(struct stack_cursor));
    for (uint32_t i = 0; i < selection->stack_count; i++) {
        const struct weighted_stack *stack = &selection->stacks[i];
        for (uint32_t frame = 0; frame < stack->depth && (group == NO_INDEX || group == stack->group);
             frame++)
            if (G_UNLIKELY(frame_has_it[stack->frames[frame].index]))
                add_levels(cursors, symbols, function, (struct stack_cursor){i, {(uint16_t)frame, 0}},
                           stack->frames[frame], inlined_too);
    }
    return annotation_of_cursors(selection, function, (const struct stack_cursor *)cursors->data,
                                 cursors->len, normalize);
}

void annotation_free(struct annotation *annotation)
{
    g_array_unref(annotation->sites);
    g_array_unref(annotation->passes);
    g_free(annotation);
}

void annotation_sum(const struct annotation *annotation, const uint32_t *bucket_of_site, enum self_rule rule,
                    struct cost *costs, uint32_t bucket_count)
{
    g_autofree uint32_t *in_total = g_new0(uint32_t, bucket_count); /* the last stack counted, plus one */
    g_autofree uint32_t *in_self = g_new0(uint32_t, bucket_count);
    for (guint i = 0; i < annotation->passes->len; i++) {
        const struct pass *pass = &g_array_index(annotation->passes, struct pass, i);
        const uint32_t bucket = bucket_of_site[pass->site];
        if (bucket == NO_INDEX)
            continue;
        if (in_total[bucket] != pass->stack + 1)
            tally_add(&costs[bucket].total[SIDE_NEW], pass->tally);
        in_total[bucket] = pass->stack + 1;
        const bool is_self = !pass->callee.name &&
                             (rule == SELF_OF_CODE || !annotation_site(annotation, pass->site)->inlined.name);
        if (is_self && in_self[bucket] != pass->stack + 1) {
            tally_add(&costs[bucket].self[SIDE_NEW], pass->tally);
            in_self[bucket] = pass->stack + 1;
        }
    }
}
