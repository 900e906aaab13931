#include "analysis/query/function_lookup.h"

#include "analysis/query/stack_view.h"
#include "base/compare.h"
#include "base/text.h"

enum { SUGGESTIONS = 5 };

struct candidate {
    function_id id;
    const char *name;
    uint64_t weight;
    size_t distance;
};

/* Every function with its total, whether or not it was inlined there. */
static GArray *weigh_functions(const struct selection *selection, bool inlined_too)
{
    const uint32_t count = tuple_table_count(&selection->symbols->functions);
    g_autofree uint64_t *weights = g_new0(uint64_t, count);
    g_autofree uint32_t *last_stack_plus_one = g_new0(uint32_t, count);
    const struct stack_view stack_view = {selection->symbols, selection->hidden,
                                          .inline_frames = inlined_too};
    for (uint32_t i = 0; i < selection->stack_count; i++) {
        const struct weighted_stack *stack = &selection->stacks[i];
        struct stack_position position;
        for (bool more = stack_view_first(&stack_view, stack, TOWARD_CALLERS, &position); more;
             more = stack_view_next(&stack_view, stack, TOWARD_CALLERS, &position)) {
            const uint32_t function = stack_view_function(&stack_view, stack, position).index;
            weights[function] += last_stack_plus_one[function] == i + 1 ? 0 : stack->weight;
            last_stack_plus_one[function] = i + 1;
        }
    }
    GArray *candidates = g_array_new(FALSE, FALSE, sizeof(struct candidate));
    for (function_id id = {0}; id.index < count; id.index++)
        if (last_stack_plus_one[id.index])
            g_array_append_vals(candidates,
                                &(struct candidate){id, frame_symbols_function(selection->symbols, id)->name,
                                                    weights[id.index], 0},
                                1);
    return candidates;
}

/* 0 for the name as it is printed, or for that of overloads without their parameters. */
static size_t distance_between(const char *wanted, const char *name)
{
    g_autofree char *printed = text_printable(name);
    const size_t length = strlen(wanted);
    if (g_str_equal(wanted, name) ||
        (g_str_has_prefix(printed, wanted) && (printed[length] == '\0' || printed[length] == '(')))
        return 0;
    return strcasestr(name, wanted) ? 1 : 1 + text_edit_distance(wanted, name);
}

static int compare_candidates(const void *left_candidate, const void *right_candidate)
{
    const struct candidate *left = left_candidate;
    const struct candidate *right = right_candidate;
    int order = COMPARE(left->distance, right->distance);
    order = order ? order : COMPARE(right->weight, left->weight);
    return order ? order : strcmp(left->name, right->name);
}

GArray *functions_named(const struct selection *selection, const char *name, bool inlined_too, GError **error)
{
    g_autoptr(GArray) all = weigh_functions(selection, inlined_too);
    struct candidate *candidates = (struct candidate *)all->data;
    for (guint i = 0; i < all->len; i++)
        candidates[i].distance = distance_between(name, candidates[i].name);
    g_array_sort(all, compare_candidates);
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(function_id));
    for (guint i = 0; i < all->len && candidates[i].distance == 0; i++)
        g_array_append_val(found, candidates[i].id);
    if (found->len)
        return g_steal_pointer(&found);
    g_autoptr(GString) closest = g_string_new(NULL);
    for (guint i = 0; i < MIN(all->len, SUGGESTIONS); i++)
        g_string_append_printf(closest, "%s%s", i ? ", " : "; the closest are ", candidates[i].name);
    error_set(error, "no function named %s has samples%s%s", name,
              inlined_too ? "" : " (inlined ones count with --inline)", closest->str);
    return NULL;
}
