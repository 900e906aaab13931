/* The source pane's content: a function's lines or instructions with their costs. Built on a worker, and then
 * immutable and counted. It must not outlive its workspace. */
#pragma once

#include "annotate/annotation.h"
#include "binary/instruction.h"
#include "binary/source_line.h"

enum { JUMP_LANES = 4 };

enum annotated_line_kind {
    LINE_HEADING, /* another file, or a gap */
    LINE_SOURCE,
    LINE_UNKNOWN, /* the cost of code that has no line */
    LINE_CONTEXT, /* the source of the instructions below it, without a cost */
    LINE_INSTRUCTION,
    LINE_REMOVED, /* only the base of a comparison has it */
};

enum lane_piece { LANE_EMPTY, LANE_THROUGH, LANE_TOP, LANE_BOTTOM };

struct annotated_line {
    enum annotated_line_kind kind;
    const char *file; /* of an instruction too: the line that it counts towards */
    uint32_t number;
    struct source_line source; /* the text is NULL where the file is missing, and tokens may be NULL */
    const char *local_path;    /* where the file was read from, or NULL */
    struct cost cost;
    uint64_t prologue_weight;
    bool has_code;
    uint32_t site; /* its heaviest in the annotation, or NO_INDEX */

    /* If the code shows changes. */
    struct cost compared; /* in the scale of the annotation's `both` */
    uint32_t base_number; /* 0 if the base lacks the line */
    bool is_added;        /* the two texts say so */

    struct instruction instruction;
    const char *inlined;       /* the innermost function, if that is another; or NULL */
    uint8_t lanes[JUMP_LANES]; /* enum lane_piece; 0 is nearest the text */
    bool is_jump_target;
};

struct annotation_options {
    bool shows_instructions;
    bool shows_whole_file;
    enum assembly_syntax syntax;
    bool never_lacks_text; /* where there is no source, it shows the instructions */
    bool shows_changes;    /* in the code's own options, only for the source of a comparison */
};

struct annotated_code {
    struct refcount refcount;
    struct annotation_options options;
    struct annotation *annotation;
    uint64_t subject;    /* the path of the row that it was made for */
    const char *file;    /* the main one, or NULL */
    const char *message; /* what is missing or doubtful, or NULL */
    GArray *lines;       /* struct annotated_line */
    uint32_t *line_of_site;
    bool lacks_file;              /* the main one could not be read */
    struct tally *whole;          /* of each series: the samples that pass through the function here */
    struct tally *compared_whole; /* the same for both sides, if it shows changes */
    uint32_t landing;             /* where to look first */
    uint64_t heaviest;            /* total of any line */
    struct arena storage;
};

struct source_cache;

/* Takes the annotation, and reads files. It lands on `file` and `line` if it has them, else where it is
 * hottest. */
struct annotated_code *annotated_code_new(struct annotation *annotation, struct annotation_options options,
                                          const char *file, uint32_t line, struct source_cache *sources,
                                          bool keep_mangled);
/* Both take NULL too. */
struct annotated_code *annotated_code_retain(struct annotated_code *code);
void annotated_code_release(struct annotated_code *code);

static inline struct annotated_line *annotated_code_line(const struct annotated_code *code, uint32_t index)
{
    return &g_array_index(code->lines, struct annotated_line, index);
}

/* As in a patch. */
static inline char annotated_line_mark(const struct annotated_line *line)
{
    return (char)(line->kind == LINE_REMOVED ? '-' : line->is_added ? '+' : ' ');
}

/* The arrows left of an instruction, JUMP_LANES + 1 columns wide. The caller frees it. */
char *annotated_line_arrows(const struct annotated_line *line, bool unicode);
/* "prologue", or its share of the profile where the line has other cost too, or "". */
struct number_text annotated_line_prologue(const struct annotated_code *code,
                                           const struct annotated_line *line);
/* The same, as a share of `whole`. */
struct number_text annotated_line_prologue_in(const struct annotated_line *line, struct tally whole);
