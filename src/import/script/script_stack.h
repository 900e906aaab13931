/* Gathers the frame lines of one `perf script` sample into frames. Loader thread. */
#pragma once

#include "import/script/script_line.h"
#include "profile/builder.h"

struct script_stack {
    struct profile *profile;
    GArray *lines;  /* of this sample */
    GArray *frames; /* frame_id, leaf first, after script_stack_finish */

    /* Most lines recur, and are parsed once. */
    struct string_pool known_texts;
    GArray *known_lines;
};

void script_stack_init(struct script_stack *stack, struct profile *profile);
void script_stack_deinit(struct script_stack *stack);

/* False if the text is no frame. It need not be terminated. */
bool script_stack_add(struct script_stack *stack, const char *text, size_t length);
/* Applies to the last frame added. */
void script_stack_set_source(struct script_stack *stack, const struct script_source *source);

/* Joins inlined lines with their frames, and starts a new sample. */
void script_stack_finish(struct script_stack *stack);
