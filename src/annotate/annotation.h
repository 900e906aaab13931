/* Where samples pass through one function: the raw material of the source pane. Made on the analysis thread,
 * and then self-contained, so that a worker can sum it by line, instruction or instance. */
#pragma once

#include "analysis/query/query.h"
#include "analysis/rows/number_text.h"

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
    bool has_binary; /* the profile did not name it itself */
    uint32_t level;
    const char *file; /* or NULL */
    uint32_t line;
    struct function_reference host;    /* what it is inlined into */
    struct function_reference inlined; /* what is inlined at it */
    uint64_t weight;
};

struct pass {
    uint32_t stack;
    uint32_t site;
    struct tally tally;
    struct function_reference callee; /* the next frame; none for the leaf */
};

struct annotation {
    struct function_reference function;
    const char *module;
    struct scale scale; /* of the one side that it shows */
    bool is_of_base;    /* the function vanished, so these are its old costs */
    GArray *sites;
    GArray *passes; /* by stack */
};

/* Both return NULL, after asking, while details are still to come. */
struct annotation *annotation_of_cursors(const struct selection *selection, function_id function,
                                         const struct stack_cursor *cursors, uint32_t count, bool normalize);
/* In every stack of `group`, or of all with NO_INDEX. */
struct annotation *annotation_of_function(const struct selection *selection, function_id function,
                                          bool inlined_too, uint32_t group, bool normalize);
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

/* Adds each pass to the cost of its site's bucket, or to none for NO_INDEX. A stack counts once in each. */
void annotation_sum(const struct annotation *annotation, const uint32_t *bucket_of_site, enum self_rule rule,
                    struct cost *costs, uint32_t bucket_count);
