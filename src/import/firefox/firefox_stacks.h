/* Turns the Firefox Profiler's tables of stacks, frames, functions and libraries into stacks. Loader thread.
 */
#pragma once

#include "import/json/json_document.h"
#include "import/json/script_functions.h"
#include "import/json/stack_tree.h"

#define DAMAGED_FIREFOX "is a damaged Firefox Profiler profile: "

struct firefox_stacks {
    struct stack_tree tree;
    struct script_functions functions;
    const struct json_node *shared; /* newer versions move more and more of a thread's tables here */
    GArray *libraries;

    const struct json_node *table; /* the stackTable that `of_row` is for */
    GArray *of_row;                /* prefix_id */
};

void firefox_stacks_init(struct firefox_stacks *stacks, struct builder *builder,
                         const struct json_node *root);
void firefox_stacks_deinit(struct firefox_stacks *stacks);

/* Makes `of_row` hold the stacks that this thread's samples refer to. */
bool firefox_stacks_read(struct firefox_stacks *stacks, const struct json_node *thread, GError **error);
