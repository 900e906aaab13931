#include "analysis/tree/node.h"

#include "base/containers/bulk.h"

struct siblings {
    struct node *nodes;
    uint32_t count;
};

static void detach_children(struct node *node, GArray **doomed)
{
    if (node->children) {
        if (!*doomed)
            *doomed = g_array_new(FALSE, FALSE, sizeof(struct siblings));
        g_array_append_vals(*doomed, &(struct siblings){node->children, node->child_count}, 1);
    }
    g_clear_pointer(&node->child_cursors, bulk_free);
    node->children = NULL;
    node->child_count = 0;
    node->is_split = false;
}

void node_unsplit(struct node *node)
{
    g_autoptr(GArray) doomed = NULL;
    detach_children(node, &doomed);
    while (doomed && doomed->len) {
        const struct siblings siblings = g_array_index(doomed, struct siblings, doomed->len - 1);
        g_array_set_size(doomed, doomed->len - 1);
        for (uint32_t i = 0; i < siblings.count; i++)
            detach_children(&siblings.nodes[i], &doomed);
        g_free(siblings.nodes);
    }
}
