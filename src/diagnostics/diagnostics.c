#include "diagnostics/diagnostics.h"

#include "diagnostics/check.h"

/* In the order in which their notes are shown. */
static void (*const checks[])(const struct check_input *input, struct notes *notes) = {
    check_inputs,
    check_truncation,
    check_modules,
};

struct diagnostics {
    struct binary_set *binaries;
    struct sample_counts counts;
    GArray *build_findings;
};

struct diagnostics *diagnostics_new(struct binary_set *binaries)
{
    struct diagnostics *diagnostics = g_new0(struct diagnostics, 1);
    diagnostics->binaries = binaries;
    diagnostics->build_findings = g_array_new(FALSE, TRUE, sizeof(struct build_finding));
    return diagnostics;
}

void diagnostics_free(struct diagnostics *diagnostics)
{
    sample_counts_deinit(&diagnostics->counts);
    g_array_unref(diagnostics->build_findings);
    g_free(diagnostics);
}

struct notes *diagnostics_check(struct diagnostics *diagnostics, const struct snapshot *snapshot)
{
    sample_counts_update(&diagnostics->counts, snapshot);
    const struct check_input input = {snapshot, &diagnostics->counts, diagnostics->binaries,
                                      diagnostics->build_findings};
    struct notes *notes = notes_new();
    for (size_t i = 0; i < G_N_ELEMENTS(checks); i++)
        checks[i](&input, notes);
    return notes;
}
