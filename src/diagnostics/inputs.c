/* Passes on what the readers found wrong with their files. */
#include "diagnostics/check.h"

void check_inputs(const struct check_input *input, struct notes *notes)
{
    const struct summary *summary = &input->snapshot->summary;
    for (guint i = 0; i < summary->faults->len; i++) {
        const struct remark *fault = &g_array_index(summary->faults, struct remark, i);
        notes_add(notes, fault->label, "%s: %s", summary_input(summary, fault->input)->name, fault->text);
    }
}
