/* How a node is known outside its tree. Its path is a hash of the way to it from the root, so folds and the
 * cursor find the same node again in the next tree. Plain values, for any thread. */
#pragma once

#include "analysis/symbols/symbol_ids.h"
#include "base/hash.h"

#include <stdbool.h>

#define ROOT_PATH 0

/* What a node can show between itself and the next frame. */
enum expansion { EXPAND_INLINES = 1 << 0, EXPAND_LINES = 1 << 1 };

/* The path of the child that has this identity among its siblings. */
static inline uint64_t path_extend(uint64_t path, uint64_t identity)
{
    return hash_step(path, identity);
}

/* `key` is the id of the child's function, line or site. An inward child is an inline level of its parent, in
 * a tree that otherwise leads to callers. */
static inline uint64_t child_identity(uint32_t key, bool is_line, bool is_inward)
{
    return (uint64_t)key << 2 | (uint64_t)is_line << 1 | is_inward;
}

static inline uint32_t child_identity_key(uint64_t identity)
{
    return (uint32_t)(identity >> 2);
}

static inline uint64_t path_of_function(uint64_t parent, function_id function, bool is_inward)
{
    return path_extend(parent, child_identity(function.index, false, is_inward));
}

/* The paths of a top row, its child, and so on down to one node. */
struct node_path {
    uint64_t *paths;
    uint32_t length;
};

void node_path_deinit(struct node_path *node_path);
void node_path_copy(struct node_path *to, const struct node_path *from);
void node_path_append(struct node_path *node_path, uint64_t path);
bool node_path_equal(const struct node_path *left, const struct node_path *right);

static inline uint64_t node_path_end(const struct node_path *node_path)
{
    return node_path->length ? node_path->paths[node_path->length - 1] : ROOT_PATH;
}

static inline bool node_path_has(const struct node_path *node_path, uint32_t depth, uint64_t path)
{
    return depth < node_path->length && node_path->paths[depth] == path;
}
