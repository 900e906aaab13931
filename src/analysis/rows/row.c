#include "analysis/rows/row.h"

void node_path_of_row(const struct row *rows, uint32_t index, struct node_path *node_path)
{
    node_path->length = rows[index].depth + 1;
    node_path->paths = g_renew(uint64_t, node_path->paths, node_path->length);
    for (; index != NO_INDEX; index = rows[index].parent)
        node_path->paths[rows[index].depth] = rows[index].path;
}
