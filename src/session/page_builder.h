/* What the two kinds of page share while one is being built. One worker. */
#pragma once

#include "binary/outline.h"
#include "session/page.h"
#include "session/source_cache.h"

/* A function that is inlined in many places has as many copies. */
struct code_copy {
    const struct annotated_site *site; /* its heaviest */
    struct binary *binary;
    struct outline outline;
};

struct page_builder {
    struct page *page;
    struct source_cache *sources;
    bool keep_mangled;
    const struct annotated_site *heaviest_site; /* NULL when there is no sample */
    GArray *copies;                             /* struct code_copy, those with samples, heaviest first */
};

void page_add_source(struct page_builder *builder);
/* False, with the page's message set, where there is no code to show. */
bool page_add_instructions(struct page_builder *builder);
void page_draw_jumps(struct page *page);

void page_add_heading(struct page *page, const char *text);
/* Fills in the text of a line, and passes on any problem with its file. */
void page_fetch_text(struct page_builder *builder, struct page_line *line);

bool ranges_contain(const GArray *ranges, uint64_t address);
