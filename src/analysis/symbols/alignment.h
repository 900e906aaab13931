/* Which line of a comparison's new source each line of its old source became. src/comparison makes it on a
 * worker. It is then immutable, any thread may read it, and it lasts as long as the workspace. */
#pragma once

#include "analysis/rows/line_costs.h"
#include "analysis/symbols/symbol_ids.h"

#include <glib.h>

/* Two texts as `diff` aligns them. Both arrays are indexed by line number, and hold 0 for a line that the
 * other text lacks. */
struct line_pairs {
    uint32_t base_count;
    uint32_t new_count;
    uint32_t *new_of_base;
    uint32_t *base_of_new;
};

/* Where a function is declared in each build. */
struct function_move {
    uint32_t base_start;
    uint32_t new_start;
    uint32_t new_end; /* its last line with code, or UINT32_MAX if that is not known */
};

enum alignment_method { ALIGNED_BY_NUMBER, ALIGNED_BY_TEXT, ALIGNED_BY_POSITION };

struct file_alignment {
    struct source_position base; /* these two lead to the texts; their lines mean nothing */
    struct source_position now;
    enum alignment_method method;
    bool is_doubtful;        /* the file may have been edited in a way that the method cannot follow */
    bool has_base_text;      /* as it was compiled */
    struct line_pairs pairs; /* by text */
    GHashTable *moves;       /* by position: from a function's index to its struct function_move */
};

struct alignment {
    GHashTable *by_base;     /* the set of struct file_alignment, by the module and file of `base` */
    GHashTable *by_new_file; /* from a path to one of those */
};

struct alignment *alignment_new(void);
void alignment_free(struct alignment *alignment);
struct file_alignment *alignment_add(struct alignment *alignment, struct source_position base,
                                     struct source_position now);

/* NULL for a file that only one side has samples in, or that one build serves on both sides. They take a NULL
 * alignment too. */
const struct file_alignment *alignment_of_base(const struct alignment *alignment, module_id module,
                                               const char *file);
const struct file_alignment *alignment_of_new(const struct alignment *alignment, const char *file);

/* The number on the other side, or 0 if that has no such line. */
uint32_t file_alignment_new_line(const struct file_alignment *file, function_id function, uint32_t base_line);
uint32_t file_alignment_base_line(const struct file_alignment *file, function_id function, uint32_t new_line);
