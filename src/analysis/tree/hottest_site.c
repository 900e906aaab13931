/* Finds the line on which a node costs most. */
#include "analysis/tree/split.h"
#include "base/containers/key_map.h"

struct weighed_position {
    frame_id frame;
    uint32_t level;
    uint64_t weight;
};

struct weighing {
    const struct tree *tree;
    const struct node *node;
    GArray *positions[MOST_THREADS]; /* the distinct ones of each span */
};

static void weigh_span(void *data, unsigned part, struct span span)
{
    struct weighing *weighing = data;
    const struct node *node = weighing->node;
    const struct weighted_stack *stacks = weighing->tree->selection->stacks;
    GArray *positions = weighing->positions[part] =
        g_array_new(FALSE, FALSE, sizeof(struct weighed_position));
    struct key_map numbers = {0};
    for (uint32_t i = span.start; i < span.end && !is_cancelled_at(weighing->tree->cancel, i); i++) {
        cursors_prefetch(stacks, &node->cursors[i], span.end - i, 0);
        const struct weighted_stack *stack = &stacks[node->cursors[i].stack];
        /* Lines of the old build mean nothing in today's source, and other events weigh in other units. */
        if (stack->series != SIDE_NEW && node->cost.total[SIDE_NEW].samples)
            continue;
        const struct stack_position position = node->cursors[i].position;
        const frame_id frame = stack->frames[position.frame];
        const uint32_t number = key_map_number(&numbers, (uint64_t)position.level << 32 | frame.index);
        if (number == positions->len)
            g_array_append_vals(positions, &(struct weighed_position){frame, position.level, 0}, 1);
        g_array_index(positions, struct weighed_position, number).weight += stack->weight;
    }
    key_map_deinit(&numbers);
}

static bool want_positions(struct frame_symbols *symbols, const GArray *positions)
{
    bool are_known = true;
    for (guint i = 0; i < positions->len; i++)
        are_known &= frame_symbols_want(symbols, g_array_index(positions, struct weighed_position, i).frame);
    return are_known;
}

struct weighed_line {
    site_id first_site;
    uint64_t weight;
};

/* Ties do not go by the order of the stacks, which saving a profile changes. */
static bool is_hotter(const struct frame_symbols *symbols, struct weighed_line line,
                      struct weighed_line other)
{
    return line.weight != other.weight
               ? line.weight > other.weight
               : line.weight && sites_compare(symbols, line.first_site, other.first_site) < 0;
}

static site_id choose_site(const struct frame_symbols *symbols, const GArray *positions, site_id otherwise)
{
    struct key_map numbers = {0};
    g_autofree struct weighed_line *lines = g_new0(struct weighed_line, positions->len + 1);
    for (guint i = 0; i < positions->len; i++) {
        const struct weighed_position *position = &g_array_index(positions, struct weighed_position, i);
        const site_id site = frame_symbols_site_of(symbols, position->frame, position->level);
        struct weighed_line *line = &lines[key_map_number(&numbers, symbols->sites[site.index].line.index)];
        line->first_site = line->weight ? line->first_site : site;
        line->weight += position->weight;
    }
    struct weighed_line best = {otherwise, 0};
    for (uint32_t i = 0; i < numbers.count; i++)
        best = is_hotter(symbols, lines[i], best) ? lines[i] : best;
    key_map_deinit(&numbers);
    return best.first_site;
}

static bool weigh_lines(struct tree *tree, struct node *node)
{
    struct weighing weighing = {tree, .node = node};
    const unsigned parts =
        parallel_for(tree->selection->parallelism, node->cursor_count, weigh_span, &weighing);
    g_autoptr(GArray) positions = weighing.positions[0];
    for (unsigned part = 1; part < parts; part++) {
        g_array_append_vals(positions, weighing.positions[part]->data, weighing.positions[part]->len);
        g_array_unref(weighing.positions[part]);
    }
    const struct site example = tree->symbols->sites[node->site.index];
    const bool has_example = frame_symbols_want(tree->symbols, example.frame);
    if (!want_positions(tree->symbols, positions) || !has_example || is_cancelled(tree->cancel))
        return false;
    node->hottest_site = choose_site(tree->symbols, positions,
                                     frame_symbols_site_of(tree->symbols, example.frame, example.level));
    return true;
}

bool tree_find_hottest_site(struct tree *tree, struct node *node, site_id *site)
{
    node->has_hottest_site = node->has_hottest_site || weigh_lines(tree, node);
    if (node->has_hottest_site)
        *site = node->hottest_site;
    return node->has_hottest_site;
}
