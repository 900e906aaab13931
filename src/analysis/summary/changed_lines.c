#include "analysis/summary/changed_lines.h"

#include "base/compare.h"

#include <math.h>

/* Among thousands of small lines, some always change by more than noise. */
static const double least_percent_of_whole = 0.5;

static double change_of(const void *element, const struct scale *scale)
{
    return scale_change(scale, (*(const struct node *const *)element)->cost.self);
}

static int compare_sizes(const void *left, const void *right, void *scale)
{
    return COMPARE(fabs(change_of(right, scale)), fabs(change_of(left, scale)));
}

static int compare_directions(const void *left, const void *right, void *scale)
{
    const struct scale plain = scale_unnormalized(scale);
    const bool has_grown = scale_change(&plain, plain.whole) >= 0;
    return COMPARE((change_of(right, scale) > 0) == has_grown, (change_of(left, scale) > 0) == has_grown);
}

GPtrArray *changed_lines_new(const struct tree *tree, uint32_t most)
{
    const struct scale *scale = &tree->scale;
    GPtrArray *lines = g_ptr_array_new();
    for (uint32_t i = 0; i < tree->root.child_count; i++) {
        const struct tally *self = tree->root.children[i].cost.self;
        if (percent_of(fabs(scale_change(scale, self)), scale_weigh(scale, scale->whole)) >=
                least_percent_of_whole &&
            !scale_is_noise(scale, self))
            g_ptr_array_add(lines, &tree->root.children[i]);
    }
    /* GLib's sort is stable. */
    g_ptr_array_sort_with_data(lines, compare_sizes, (void *)scale);
    g_ptr_array_set_size(lines, (int)MIN(lines->len, most));
    g_ptr_array_sort_with_data(lines, compare_directions, (void *)scale);
    return lines;
}
