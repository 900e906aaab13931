#include "analysis/tree/node.h"

#include "base/containers/bulk.h"

#include <string.h>

struct siblings {
    struct node *nodes;
    uint32_t count;
};

static void detach_children(struct node *node, GArray **unfreed)
{
    if (node->children) {
        if (!*unfreed)
            *unfreed = g_array_new(FALSE, FALSE, sizeof(struct siblings));
        g_array_append_vals(*unfreed, &(struct siblings){node->children, node->child_count}, 1);
    }
    g_clear_pointer(&node->child_cursors, bulk_free);
    node->children = NULL;
    node->child_count = 0;
    node->is_split = false;
}

void node_give_up_cursors(struct node *node, struct stack_cursor **spare)
{
    size_t count = 0;
    for (uint32_t i = 0; node->child_cursors && i < node->child_count; i++)
        count += node->children[i].cursor_count;
    /* A hotspot may have found its cursors elsewhere. */
    if (!count || count > node->cursor_count || !node->cursors || node->children->is_hotspot)
        return;
    memcpy(node->cursors, node->child_cursors, count * sizeof *node->cursors);
    for (struct node *child = node->children; child < node->children + node->child_count; child++)
        child->cursors = node->cursors + (child->cursors - node->child_cursors);
    bulk_free(*spare);
    *spare = g_steal_pointer(&node->child_cursors);
}

void node_unsplit(struct node *node)
{
    g_autoptr(GArray) unfreed = NULL;
    detach_children(node, &unfreed);
    while (unfreed && unfreed->len) {
        const struct siblings siblings = g_array_index(unfreed, struct siblings, unfreed->len - 1);
        g_array_set_size(unfreed, unfreed->len - 1);
        for (uint32_t i = 0; i < siblings.count; i++)
            detach_children(&siblings.nodes[i], &unfreed);
        g_free(siblings.nodes);
    }
}
