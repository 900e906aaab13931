/* Finds the line on which a node costs most. */
#include "analysis/tree.h"
#include "base/key_map.h"

struct weighed_step {
    frame_id frame;
    uint32_t level;
    uint64_t weight;
};

struct weighing {
    const struct tree *tree;
    const struct node *node;
    GArray *steps[LARGEST_TEAM]; /* the distinct ones of each span */
};

static void weigh_span(void *data, unsigned part, struct span span)
{
    struct weighing *weighing = data;
    const struct node *node = weighing->node;
    const struct entry *entries = weighing->tree->selection->entries;
    GArray *steps = weighing->steps[part] = g_array_new(FALSE, FALSE, sizeof(struct weighed_step));
    struct key_map numbers = {0};
    for (uint32_t i = span.start; i < span.end; i++) {
        members_prefetch(entries, &node->members[i], span.end - i);
        const struct entry *entry = &entries[node->members[i].entry];
        /* Lines of the old build mean nothing in today's source. */
        if (entry->side == SIDE_BASE && node->cost.total[SIDE_NEW].samples)
            continue;
        const struct step step = node->members[i].step;
        const frame_id frame = entry->frames[step.position];
        const uint32_t number = key_map_number(&numbers, (uint64_t)step.level << 32 | frame.index);
        if (number == steps->len)
            g_array_append_vals(steps, &(struct weighed_step){frame, step.level, 0}, 1);
        g_array_index(steps, struct weighed_step, number).weight += entry->weight;
    }
    key_map_deinit(&numbers);
}

static bool want_steps(struct catalog *catalog, const GArray *steps)
{
    bool are_known = true;
    for (guint i = 0; i < steps->len; i++)
        are_known &= catalog_want(catalog, g_array_index(steps, struct weighed_step, i).frame);
    return are_known;
}

struct weighed_line {
    site_id first_site;
    uint64_t weight;
};

static site_id choose_site(const struct catalog *catalog, const GArray *steps, site_id otherwise)
{
    struct key_map numbers = {0};
    g_autofree struct weighed_line *lines = g_new0(struct weighed_line, steps->len + 1);
    for (guint i = 0; i < steps->len; i++) {
        const struct weighed_step *step = &g_array_index(steps, struct weighed_step, i);
        const site_id site = catalog_site_of(catalog, step->frame, step->level);
        struct weighed_line *line = &lines[key_map_number(&numbers, catalog->sites[site.index].line.index)];
        line->first_site = line->weight ? line->first_site : site;
        line->weight += step->weight;
    }
    struct weighed_line best = {otherwise, 0};
    for (uint32_t i = 0; i < numbers.count; i++)
        best = lines[i].weight > best.weight ? lines[i] : best;
    key_map_deinit(&numbers);
    return best.first_site;
}

static bool weigh_lines(struct tree *tree, struct node *node)
{
    struct weighing weighing = {tree, .node = node};
    const unsigned parts = team_run(tree->selection->team, node->member_count, weigh_span, &weighing);
    g_autoptr(GArray) steps = weighing.steps[0];
    for (unsigned part = 1; part < parts; part++) {
        g_array_append_vals(steps, weighing.steps[part]->data, weighing.steps[part]->len);
        g_array_unref(weighing.steps[part]);
    }
    const struct site example = tree->catalog->sites[node->site.index];
    const bool has_example = catalog_want(tree->catalog, example.frame);
    if (!want_steps(tree->catalog, steps) || !has_example)
        return false;
    node->hottest_site =
        choose_site(tree->catalog, steps, catalog_site_of(tree->catalog, example.frame, example.level));
    return true;
}

bool tree_find_hottest_site(struct tree *tree, struct node *node, site_id *site)
{
    node->has_hottest_site = node->has_hottest_site || weigh_lines(tree, node);
    if (node->has_hottest_site)
        *site = node->hottest_site;
    return node->has_hottest_site;
}
