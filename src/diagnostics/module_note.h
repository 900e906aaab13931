/* Writes a note about a fault that some modules have: how many samples it touches, which modules are most to
 * blame, and the remedy. For the checks. */
#pragma once

#include "diagnostics/check.h"

struct fault_text {
    const char *kind;
    const char *effect; /* follows "N% of samples" */
    const char *remedy;
};

/* One module's part in a fault. */
struct module_blame {
    module_id module;
    uint64_t samples;
    const char *cause; /* a phrase that names the file; with NULL, the module is named */
};

/* `blames` is indexed by module, and is sorted here. `samples` is of all of them together. */
void module_note_add(const struct check_input *input, struct notes *notes, const struct fault_text *text,
                     struct module_blame *blames, uint64_t samples);

/* The samples that have one of the marked frames anywhere in their stack. `is_marked` is indexed by frame.
 * Each sample is added to the module of its innermost such frame. */
uint64_t module_note_count_stacks(const struct check_input *input, const bool *is_marked,
                                  struct module_blame *blames);
