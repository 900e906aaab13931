#include "diagnostics/diagnostics.h"

#include "diagnostics/check.h"

/* In the order in which their notes are shown. */
static void (*const checks[])(const struct check_input *input, struct notes *notes) = {
    check_inputs, check_truncation, check_files, check_jit_code, check_goroutines,
};

struct diagnostics {
    struct binary_set *binaries;
    struct sample_counts counts;
    GArray *build_findings;
    uint32_t revision; /* of the binaries that those are about */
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
    const uint32_t revision = binary_set_revision(diagnostics->binaries);
    if (revision != diagnostics->revision)
        g_array_set_size(diagnostics->build_findings, 0);
    diagnostics->revision = revision;
    const struct check_input input = {snapshot, &diagnostics->counts, diagnostics->binaries,
                                      diagnostics->build_findings};
    /* Damage to DWARF shows only once it has been read, so this check runs first, though its notes matter
     * least. */
    struct notes *on_builds = notes_new();
    check_builds(&input, on_builds);
    struct notes *notes = notes_new();
    for (size_t i = 0; i < G_N_ELEMENTS(checks); i++)
        checks[i](&input, notes);
    notes_add_all(notes, on_builds);
    notes_release(on_builds);
    return notes;
}
