#include "analysis/tree/node_path.h"

#include <glib.h>

void node_path_deinit(struct node_path *node_path)
{
    g_free(node_path->paths);
    *node_path = (struct node_path){0};
}

void node_path_copy(struct node_path *to, const struct node_path *from)
{
    *to = (struct node_path){g_memdup2(from->paths, from->length * sizeof *from->paths), from->length};
}

void node_path_append(struct node_path *node_path, uint64_t path)
{
    node_path->paths = g_renew(uint64_t, node_path->paths, (size_t)node_path->length + 1);
    node_path->paths[node_path->length++] = path;
}

bool node_path_equal(const struct node_path *left, const struct node_path *right)
{
    return left->length == right->length && node_path_end(left) == node_path_end(right);
}
