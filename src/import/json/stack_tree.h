/* Stacks as the JSON formats have them: each is a shorter one and one more frame. A stack is written out only
 * when a sample first needs it. Loader thread. */
#pragma once

#include "base/containers/key_map.h"
#include "profile/builder.h"

DEFINE_ID(prefix_id);

#define EMPTY_PREFIX ((prefix_id){0})

struct stack_tree {
    struct builder *builder;
    GArray *prefixes;
    struct key_map longer; /* a prefix and a frame to the prefix that they make */
    frame_id *frames;
    uint64_t frames_written;
    uint32_t sample_count;
};

void stack_tree_init(struct stack_tree *tree, struct builder *builder);
void stack_tree_deinit(struct stack_tree *tree);

/* The stack in which the last frame of `caller` calls `frame`. */
prefix_id stack_tree_extend(struct stack_tree *tree, prefix_id caller, frame_id frame);
/* The stack without its last frame. */
prefix_id stack_tree_caller(const struct stack_tree *tree, prefix_id stack);

/* The sample's own frames are not read. */
bool stack_tree_add_sample(struct stack_tree *tree, prefix_id stack, struct new_sample sample,
                           GError **error);
