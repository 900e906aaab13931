/* The source pane's content: a function's lines or instructions with their costs. Built on a worker, and then
 * immutable and counted. It must not outlive its workspace. */
#pragma once

#include "analysis/annotation.h"
#include "binary/disassembly.h"
#include "binary/source_file.h"

enum { JUMP_LANES = 4 };

enum page_line_kind {
    PAGE_HEADING, /* another file, or a gap */
    PAGE_SOURCE,
    PAGE_NO_LINE, /* the cost of code that has no line */
    PAGE_CONTEXT, /* the source of the instructions below it, without a cost */
    PAGE_INSTRUCTION,
};

enum lane_piece { LANE_EMPTY, LANE_THROUGH, LANE_TOP, LANE_BOTTOM };

struct page_line {
    enum page_line_kind kind;
    const char *file; /* of an instruction too: the line that it counts towards */
    uint32_t number;
    struct source_line source; /* the text is NULL where the file is missing, and tokens may be NULL */
    const char *local_path;    /* where the file was read from, or NULL */
    struct cost cost;
    uint64_t prologue_weight;
    bool has_code;
    uint32_t site; /* its heaviest in the annotation, or NO_INDEX */

    struct instruction instruction;
    const char *inlined;       /* the innermost function, if that is another; or NULL */
    uint8_t lanes[JUMP_LANES]; /* enum lane_piece; 0 is nearest the text */
    bool is_jump_target;
};

struct page_options {
    bool shows_instructions;
    bool shows_whole_file;
    enum assembly_syntax syntax;
};

struct page {
    struct refcount refcount;
    struct page_options options;
    struct annotation *annotation;
    uint64_t subject;    /* the path of the row that it was made for */
    const char *file;    /* the main one, or NULL */
    const char *message; /* what is missing or doubtful, or NULL */
    GArray *lines;       /* struct page_line */
    uint32_t *line_of_site;
    uint32_t landing;  /* where to look first */
    uint64_t heaviest; /* total of any line */
    struct arena storage;
};

struct source_cache;

/* Takes the annotation, and reads files. It lands on `file` and `line` if it has them, else where it is
 * hottest. */
struct page *page_new(struct annotation *annotation, struct page_options options, const char *file,
                      uint32_t line, struct source_cache *sources, bool keep_mangled);
/* Both take NULL too. */
struct page *page_retain(struct page *page);
void page_release(struct page *page);

static inline struct page_line *page_line_at(const struct page *page, uint32_t index)
{
    return &g_array_index(page->lines, struct page_line, index);
}

/* The arrows left of an instruction, JUMP_LANES + 1 columns wide. The caller frees it. */
char *page_line_arrows(const struct page_line *line, bool unicode);
/* "prologue", or its share where the line has other cost too, or "". */
struct figure page_line_prologue(const struct page *page, const struct page_line *line);
