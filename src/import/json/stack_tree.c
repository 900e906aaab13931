#include "import/json/stack_tree.h"

/* A tree of n nodes can stand for n * n / 2 frames, so a small file could otherwise fill any memory. */
enum { MAX_WRITTEN_FRAMES = 1 << 28, SAMPLES_PER_CHECKPOINT = 1 << 16 };

struct prefix {
    prefix_id caller;
    frame_id frame;
    uint32_t depth;
    uint32_t stack_plus_one; /* 0 until it is written out */
};

void stack_tree_init(struct stack_tree *tree, struct builder *builder)
{
    *tree = (struct stack_tree){builder, g_array_new(FALSE, TRUE, sizeof(struct prefix)),
                                .frames = g_new(frame_id, MAX_STACK_FRAMES)};
    g_array_set_size(tree->prefixes, 1);
}

void stack_tree_deinit(struct stack_tree *tree)
{
    g_array_unref(tree->prefixes);
    key_map_deinit(&tree->longer);
    g_free(tree->frames);
}

static struct prefix *prefix_at(const struct stack_tree *tree, prefix_id id)
{
    return &g_array_index(tree->prefixes, struct prefix, id.index);
}

prefix_id stack_tree_extend(struct stack_tree *tree, prefix_id caller, frame_id frame)
{
    const prefix_id id = {key_map_number(&tree->longer, (uint64_t)caller.index << 32 | frame.index) + 1};
    if (id.index == tree->prefixes->len) {
        const struct prefix prefix = {caller, frame, .depth = prefix_at(tree, caller)->depth + 1};
        g_array_append_val(tree->prefixes, prefix);
    }
    return id;
}

prefix_id stack_tree_caller(const struct stack_tree *tree, prefix_id stack)
{
    return prefix_at(tree, stack)->caller;
}

static bool write_stack(struct stack_tree *tree, struct prefix *leaf, GError **error)
{
    if (leaf->depth > MAX_STACK_FRAMES)
        return error_set_too_deep(error);
    tree->frames_written += leaf->depth;
    if (tree->frames_written > MAX_WRITTEN_FRAMES)
        return error_set(error, "its distinct stacks are past the limit of 2^28 frames in all");
    frame_id *frame = tree->frames;
    for (const struct prefix *prefix = leaf; prefix->depth; prefix = prefix_at(tree, prefix->caller))
        *frame++ = prefix->frame;
    leaf->stack_plus_one = builder_intern_stack(tree->builder, tree->frames, leaf->depth).index + 1;
    return true;
}

bool stack_tree_add_sample(struct stack_tree *tree, prefix_id stack, struct new_sample sample, GError **error)
{
    struct builder *builder = tree->builder;
    if (stack.index == EMPTY_PREFIX.index)
        stack = stack_tree_extend(tree, stack, profile_add_frame(&builder->profile, UNKNOWN_MODULE, 0));
    struct prefix *leaf = prefix_at(tree, stack);
    sample.depth = leaf->depth;
    return (leaf->stack_plus_one || write_stack(tree, leaf, error)) &&
           builder_add_sample_of_stack(builder, &sample, (stack_id){leaf->stack_plus_one - 1}, error) &&
           (++tree->sample_count % SAMPLES_PER_CHECKPOINT || builder_checkpoint(builder, error));
}
