#include "analysis/node.h"

#include "base/bulk.h"

struct brood {
    struct node *nodes;
    uint32_t count;
};

static void detach_children(struct node *node, GArray **doomed)
{
    if (node->children) {
        if (!*doomed)
            *doomed = g_array_new(FALSE, FALSE, sizeof(struct brood));
        g_array_append_vals(*doomed, &(struct brood){node->children, node->child_count}, 1);
    }
    g_clear_pointer(&node->child_members, bulk_free);
    node->children = NULL;
    node->child_count = 0;
    node->is_split = false;
}

void node_unsplit(struct node *node)
{
    g_autoptr(GArray) doomed = NULL;
    detach_children(node, &doomed);
    while (doomed && doomed->len) {
        const struct brood brood = g_array_index(doomed, struct brood, doomed->len - 1);
        g_array_set_size(doomed, doomed->len - 1);
        for (uint32_t i = 0; i < brood.count; i++)
            detach_children(&brood.nodes[i], &doomed);
        g_free(brood.nodes);
    }
}
