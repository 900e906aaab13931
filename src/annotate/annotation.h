/* Where samples pass through one function: the raw material of the source pane. Made on the analysis thread,
 * and then self-contained, so that a worker can sum it by line, instruction or instance. */
#pragma once

#include "analysis/query/query.h"
#include "analysis/rows/number_text.h"
#include "base/threads/cancel.h"

struct alignment;
struct selection;
struct stack_cursor;

/* A function by id and name; the name is NULL for none. */
struct function_reference {
    function_id id;
    const char *name;
};

struct annotated_site {
    module_id module;
    uint64_t address;
    bool has_binary;  /* the profile did not name it itself */
    bool is_unplaced; /* an inferred frame whose instruction is not known; the address is its function's */
    uint32_t level;
    const char *file; /* or NULL */
    uint32_t line;
    bool is_old;                       /* the new text lacks the line, so its number is of the old one */
    struct function_reference host;    /* what it is inlined into */
    struct function_reference inlined; /* what is inlined at it */
    uint64_t weight;
};

/* One stack passing through one site. */
struct site_sample {
    uint32_t stack;
    uint32_t site;
    uint32_t series; /* in the annotation's scale */
    struct tally tally;
    struct function_reference callee; /* the next frame; none for the leaf */
};

struct annotation {
    struct function_reference function;
    const char *module;
    struct scale scale; /* of the one side that it shows, and of any further events */
    bool is_of_base;    /* the function vanished, so these are its old costs */
    GArray *sites;
    GArray *site_samples; /* by stack */

    /* In a comparison: the same with every series of the selection, and the base's lines aligned. Else NULL.
     */
    struct annotation *both;
    const struct alignment *alignment; /* or NULL */
};

struct annotation_query {
    function_id function;
    bool normalize;
    const atomic_bool *cancel; /* or NULL */
};

/* These return NULL if they are cancelled or, after asking for them, while details are still to come. */
struct annotation *annotation_of_cursors(const struct selection *selection, struct annotation_query query,
                                         const struct stack_cursor *cursors, uint32_t count);
/* In every stack of `group`, or of all with NO_INDEX. */
struct annotation *annotation_of_stacks(const struct selection *selection, struct annotation_query query,
                                        bool inlined_too, uint32_t group);
void annotation_free(struct annotation *annotation);

static inline const struct annotated_site *annotation_site(const struct annotation *annotation,
                                                           uint32_t index)
{
    return &g_array_index(annotation->sites, struct annotated_site, index);
}

enum self_rule {
    SELF_OF_FUNCTION, /* not what is inlined into it */
    SELF_OF_CODE,     /* every sample that ends at the address */
};

/* The costs of `bucket_count` buckets, for cost_at, in `arena`. Each sample goes to its site's bucket, or to
 * none for NO_INDEX. A stack counts once in each. */
struct tally *annotation_sum(const struct annotation *annotation, const uint32_t *bucket_of_site,
                             enum self_rule rule, struct arena *arena, uint32_t bucket_count);
