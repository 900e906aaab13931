/* What the source and the instructions of a function share while they are being listed. One worker. */
#pragma once

#include "annotate/annotated_code.h"
#include "annotate/source_cache.h"
#include "binary/outline.h"

/* A function that is inlined in many places has as many copies. */
struct code_copy {
    const struct annotated_site *site; /* its heaviest */
    struct binary *binary;
    struct outline outline;
};

struct code_builder {
    struct annotated_code *code;
    struct source_cache *sources;
    bool keep_mangled;
    const struct annotated_site *heaviest_site; /* NULL when there is no sample */
    GArray *copies;                             /* struct code_copy, those with samples, heaviest first */
};

void annotated_code_add_heading(struct annotated_code *code, const char *text);
/* Fills in the text of a line, and passes on any problem with its file. */
void annotated_code_fetch_text(struct code_builder *builder, struct annotated_line *line);

bool ranges_contain(const GArray *ranges, uint64_t address);
