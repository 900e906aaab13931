/* Text stacks in, text trees out, for tests of the analysis.
 *
 * A line is "main;cook:12>stir:3;libm!sin 40": frames from the root, and a weight. `>` leads to an inlined
 * function, `:` to a line, `@` to a file other than t.c, and `!` follows a module, of which "kernel" is the
 * kernel. As in the program, a frame's lines and inline levels are known only once they have been wanted and
 * answered. */
#pragma once

#include "analysis/rows/walk.h"
#include "profile/builder.h"

struct text_stacks {
    struct builder builder;
    struct frame_symbols symbols;
    struct query query;
    GPtrArray *filters;
    struct folds folds; /* all open at first */

    unsigned thread_count; /* if not 0, even the smallest loops are shared among so many threads */

    /* These hold until the next walk. */
    struct selection *selection;
    struct tree *tree;
    GArray *rows;
    struct arena storage;
};

/* Viewed top-down, without a threshold. `text` may be NULL. */
struct text_stacks *text_stacks_new(const char *text);
void text_stacks_free(struct text_stacks *stacks);

static inline void text_stacks_release(struct text_stacks *const *stacks)
{
    text_stacks_free(*stacks);
}

#define TEXT_STACKS(name, text)                                                                              \
    struct text_stacks *const name __attribute__((cleanup(text_stacks_release))) = text_stacks_new(text)

void text_stacks_add_input(struct text_stacks *stacks, const char *text, enum side side);
/* Further samples for the last input. `sample` gives their context and time; its event is ignored. */
void text_stacks_add_samples(struct text_stacks *stacks, const char *event_name, const char *text,
                             struct new_sample sample);
/* As the option of that name. */
void text_stacks_filter(struct text_stacks *stacks, const char *name, const char *value);

/* Derives the tree afresh, and walks it until nothing waits for details. */
void text_stacks_walk(struct text_stacks *stacks);
/* The same with the tree that there is, as when only folds have changed. */
void text_stacks_walk_again(struct text_stacks *stacks);

/* The rest return text that holds until the next walk. This one is "name self/total", indented by depth. */
const char *text_stacks_tree(struct text_stacks *stacks);
/* The rows as the program draws them. */
const char *text_stacks_drawing(struct text_stacks *stacks);
/* The titles from the root down to a row, joined by `;`. */
const char *text_stacks_route(struct text_stacks *stacks, uint32_t index);

/* Fails the test if no row has that route. */
const struct row *text_stacks_find(struct text_stacks *stacks, const char *route);

static inline const struct row *text_stacks_row(const struct text_stacks *stacks, uint32_t index)
{
    return &g_array_index(stacks->rows, struct row, index);
}

/* Lines of a few functions, a to h, that recur, branch and are inlined. Each is in one module: a to e in
 * "app", f and g in "lib", and h in the kernel. The caller frees them. */
char **random_stacks(GRand *random);
