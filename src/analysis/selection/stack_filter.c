#include "analysis/selection/stack_filter.h"

#include "analysis/my_code/my_code.h"
#include "analysis/selection/stack_search.h"
#include "analysis/selection/stack_view.h"
#include "base/containers/bulk.h"

#include <string.h>

/* Once an expression has given up, nothing more is matched: each further try could take as long again. */
static bool matches_function(struct selection *selection, const struct filter *filter, function_id function)
{
    if (selection->failure)
        return false;
    const enum pattern_outcome outcome = filter_match_function(filter, selection->symbols, function);
    if (outcome == PATTERN_GAVE_UP) {
        g_autofree char *failure = pattern_describe_failure(
            filter->pattern, frame_symbols_function(selection->symbols, function)->name);
        selection->failure = string_pool_add(&selection->symbols->strings, failure);
    }
    return outcome == PATTERN_MATCH;
}

static void keep_stacks(struct selection *selection, const bool *marks, bool kept_mark)
{
    const bool *first_dropped = memchr(marks, !kept_mark, selection->stack_count);
    if (!first_dropped)
        return;
    uint32_t kept = (uint32_t)(first_dropped - marks);
    for (uint32_t i = kept; i < selection->stack_count; i++)
        if (marks[i] == kept_mark)
            selection->stacks[kept++] = selection->stacks[i];
    selection->stack_count = kept;
}

static void filter_by_function(struct selection *selection, const struct filter *filter,
                               const atomic_bool *cancel)
{
    const uint32_t count = tuple_table_count(&selection->symbols->functions);
    g_autofree bool *functions = g_new0(bool, (size_t)count + 1);
    for (function_id id = {0}; id.index < count && !is_cancelled(cancel); id.index++)
        functions[id.index] = matches_function(selection, filter, id);
    const struct stack_search search = {functions, .inlined_too = selection->scope.inline_frames,
                                        .is_leaf_only = filter->effect == KEEPS_BY_LEAF,
                                        .line = filter->has_line ? &filter->line : NULL};
    g_autofree bool *marks = selection_search_stacks(selection, search, cancel);
    keep_stacks(selection, marks, filter->effect != DROPS_BY_FUNCTION);
}

static void filter_by_stack_key(struct selection *selection, const struct filter *filter)
{
    struct key_value *values = BULK_NEW(struct key_value, (size_t)selection->stack_count + 1);
    g_autofree bool *marks = g_new(bool, (size_t)selection->stack_count + 1);
    filter->key.descriptor->of_stacks(selection, values);
    for (uint32_t i = 0; i < selection->stack_count; i++)
        marks[i] = filter_keeps_value(filter, values[i]);
    keep_stacks(selection, marks, true);
    bulk_free(values);
}

void selection_filter_stacks(struct selection *selection, uint32_t first_filter, const atomic_bool *cancel)
{
    for (uint32_t i = first_filter; i < selection->scope.filter_count && !is_cancelled(cancel); i++) {
        const struct filter *filter = selection->scope.filters[i];
        if (!selection_applies_filter(selection, i))
            continue;
        if (filter->effect == KEEPS_BY_LEAF || filter->effect == KEEPS_BY_FUNCTION ||
            filter->effect == DROPS_BY_FUNCTION)
            filter_by_function(selection, filter, cancel);
        else if (filter->effect == KEEPS_BY_KEY && filter->key.descriptor->of_stacks)
            filter_by_stack_key(selection, filter);
    }
}

static bool is_mine(const struct selection *selection, function_id function)
{
    const bool gathers_the_rest =
        function.index == selection->symbols->function_of_frame[NOT_MY_CODE_FRAME.index].index;
    return gathers_the_rest || my_code_has(selection->my_code, function);
}

static bool hides_function(struct selection *selection, function_id function)
{
    for (uint32_t i = 0; i < selection->scope.filter_count; i++) {
        const struct filter *filter = selection->scope.filters[i];
        if (filter->effect == HIDES_FUNCTIONS
                ? matches_function(selection, filter, function)
                : filter->effect == HIDES_OTHERS_CODE && !is_mine(selection, function))
            return true;
    }
    return false;
}

/* A function that has been judged stays so, since trees hold positions that depend on it. */
static void judge_new_functions(struct selection *selection, const atomic_bool *cancel)
{
    const uint32_t count = tuple_table_count(&selection->symbols->functions);
    GByteArray *hidden = selection->hidden;
    while (hidden && hidden->len < count && !is_cancelled(cancel))
        g_byte_array_append(hidden, &(guint8){hides_function(selection, (function_id){hidden->len})}, 1);
    GByteArray *not_mine = selection->not_mine;
    while (not_mine && not_mine->len < count && !is_cancelled(cancel)) {
        const function_id function = {not_mine->len};
        g_byte_array_append(
            not_mine, &(guint8){(hidden && hidden->data[function.index]) || !is_mine(selection, function)},
            1);
    }
}

void selection_follow_symbols(struct selection *selection)
{
    judge_new_functions(selection, NULL);
}

/* The second element is its branch mark, in case the stacks are branch histories. */
static const frame_id not_my_code[] = {NOT_MY_CODE_FRAME, {0}};

struct hiding {
    struct selection *selection;
    const atomic_bool *cancel;
    bool *is_shown; /* by stack */
};

/* A sample with no frame left has no caller to be charged to. With my code it is gathered under a frame of
 * its own, so that the whole stays the same; otherwise it goes. */
static void mark_shown_stacks(void *data, unsigned part G_GNUC_UNUSED, struct span span)
{
    const struct hiding *hiding = data;
    const struct stack_view view = stack_view_of(hiding->selection, KEY_FUNCTION);
    const bool gathers = scope_find_filter(&hiding->selection->scope, FILTER_MY_CODE);
    struct stack_position position;
    for (uint32_t i = span.start; i < span.end && !is_cancelled_at(hiding->cancel, i); i++) {
        struct weighted_stack *stack = &hiding->selection->stacks[i];
        prefetch_ahead(stack->frames, 2);
        hiding->is_shown[i] = stack_view_first(&view, stack, TOWARD_CALLERS, &position);
        if (!hiding->is_shown[i] && gathers) {
            stack->frames = not_my_code;
            stack->depth = 1;
            hiding->is_shown[i] = stack_view_first(&view, stack, TOWARD_CALLERS, &position);
        }
    }
}

static void replace_hidden_stacks(struct selection *selection, const atomic_bool *cancel)
{
    g_autofree bool *is_shown = g_new0(bool, (size_t)selection->stack_count + 1);
    parallel_for(selection->parallelism, selection->stack_count, mark_shown_stacks,
                 &(struct hiding){selection, cancel, is_shown});
    keep_stacks(selection, is_shown, true);
}

void selection_hide_functions(struct selection *selection, const atomic_bool *cancel)
{
    for (uint32_t i = 0; i < selection->scope.filter_count && !selection->hidden; i++)
        if (selection->scope.filters[i]->effect == HIDES_FUNCTIONS ||
            selection->scope.filters[i]->effect == HIDES_OTHERS_CODE)
            selection->hidden = g_byte_array_new();
    selection->not_mine = selection->scope.tells_my_code ? g_byte_array_new() : NULL;
    judge_new_functions(selection, cancel);
    if (selection->hidden && !is_cancelled(cancel))
        replace_hidden_stacks(selection, cancel);
}
