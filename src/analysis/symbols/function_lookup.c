#include "analysis/symbols/function_lookup.h"

#include "analysis/names/short_name.h"
#include "analysis/selection/stack_view.h"
#include "base/compare.h"
#include "base/text.h"

enum { SUGGESTIONS = 5 };

struct candidate {
    function_id id;
    const char *name;
    uint64_t weight;
    size_t distance;
    enum name_match match;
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
            weights[function] +=
                last_stack_plus_one[function] == i + 1 || stack->series >= scale_sides(&selection->scale)
                    ? 0
                    : stack->weight;
            last_stack_plus_one[function] = i + 1;
        }
    }
    GArray *candidates = g_array_new(FALSE, FALSE, sizeof(struct candidate));
    for (function_id id = {0}; id.index < count; id.index++)
        if (last_stack_plus_one[id.index])
            g_array_append_vals(candidates,
                                &(struct candidate){id, frame_symbols_function(selection->symbols, id)->name,
                                                    .weight = weights[id.index]},
                                1);
    return candidates;
}

static size_t distance_between(const char *wanted, const char *name)
{
    return strcasestr(name, wanted) ? 0 : text_edit_distance(wanted, name);
}

static int compare_candidates(const void *left_candidate, const void *right_candidate)
{
    const struct candidate *left = left_candidate;
    const struct candidate *right = right_candidate;
    int order = COMPARE(right->match, left->match);
    order = order ? order : COMPARE(left->distance, right->distance);
    order = order ? order : COMPARE(right->weight, left->weight);
    return order ? order : strcmp(left->name, right->name);
}

static char *list_names(struct frame_symbols *symbols, const GArray *candidates, guint count)
{
    GString *list = g_string_new(NULL);
    for (guint i = 0; i < MIN(count, SUGGESTIONS); i++)
        g_string_append_printf(
            list, "%s%s", i ? ", " : "",
            frame_symbols_short_name(symbols, g_array_index(candidates, struct candidate, i).id));
    return g_string_free(list, FALSE);
}

static GArray *refuse_unknown(struct frame_symbols *symbols, GArray *all, const char *name, bool inlined_too,
                              GError **error)
{
    for (guint i = 0; i < all->len; i++) {
        struct candidate *candidate = &g_array_index(all, struct candidate, i);
        candidate->distance = distance_between(name, frame_symbols_short_name(symbols, candidate->id));
    }
    g_array_sort(all, compare_candidates);
    g_autofree char *closest = list_names(symbols, all, all->len);
    error_set(error, "no function named %s has samples%s%s%s", name,
              inlined_too ? "" : " (inlined ones count with --inline)",
              closest[0] ? "; the closest are " : "", closest);
    return NULL;
}

/* Without whatever is between angle brackets. The caller frees it. */
static char *name_outline(const char *name)
{
    GString *outline = g_string_new(NULL);
    for (int depth = 0; *name; name++) {
        depth += *name == '<' && outline->len;
        if (!depth)
            g_string_append_c(outline, *name);
        depth -= *name == '>' && depth;
    }
    return g_string_free(outline, FALSE);
}

/* Overloads and a template's instances go by one name, and are shown together. */
static bool are_one_name(struct frame_symbols *symbols, const struct candidate *left,
                         const struct candidate *right)
{
    g_autofree char *left_path = name_outline(frame_symbols_function(symbols, left->id)->brief);
    g_autofree char *right_path = name_outline(frame_symbols_function(symbols, right->id)->brief);
    return g_str_equal(left_path, right_path);
}

GArray *functions_named(const struct selection *selection, const char *name, bool inlined_too, GError **error)
{
    struct frame_symbols *symbols = selection->symbols;
    g_autoptr(GArray) all = weigh_functions(selection, inlined_too);
    struct candidate *candidates = (struct candidate *)all->data;
    for (guint i = 0; i < all->len; i++)
        candidates[i].match =
            name_match(name, candidates[i].name, frame_symbols_short_name(symbols, candidates[i].id));
    g_array_sort(all, compare_candidates);
    if (!all->len || candidates->match == NAME_MATCH_NONE)
        return refuse_unknown(symbols, all, name, inlined_too, error);
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(function_id));
    bool is_ambiguous = false;
    for (guint i = 0; i < all->len && candidates[i].match == candidates->match; i++) {
        g_array_append_val(found, candidates[i].id);
        is_ambiguous |=
            candidates->match == NAME_MATCH_LAST_PARTS && !are_one_name(symbols, candidates, &candidates[i]);
    }
    if (!is_ambiguous)
        return g_steal_pointer(&found);
    g_autofree char *choices = list_names(symbols, all, found->len);
    error_set(error, "several functions end in %s; give one of: %s", name, choices);
    return NULL;
}
