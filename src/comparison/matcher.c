#include "comparison/matcher.h"

#include "comparison/aligner.h"
#include "comparison/families.h"
#include "comparison/function_pairs.h"
#include "comparison/lineless_sites.h"
#include "comparison/mixed_builds.h"
#include "comparison/moved_functions.h"
#include "comparison/unlike_sides.h"

struct alignment_job {
    struct job job;
    struct matcher *matcher;
    GArray *pairs;
    uint64_t detail_version;
    struct notes *notes;
    struct alignment *alignment;
};

void matcher_init(struct matcher *matcher, struct symbolizer *symbolizer, struct source_cache *sources)
{
    *matcher = (struct matcher){symbolizer, sources, .wants_lines = true,
                                .alignments = g_ptr_array_new_with_free_func((GDestroyNotify)alignment_free),
                                .module_notes = notes_new()};
}

void matcher_deinit(struct matcher *matcher)
{
    g_free(matcher->modules);
    g_ptr_array_unref(matcher->alignments);
    notes_release(matcher->module_notes);
    notes_release(matcher->doubts);
    notes_release(matcher->function_doubts);
}

static bool has_doubtful_names(const struct frame_symbols *symbols, const struct compared_module *modules)
{
    g_autofree struct family_member *members = families_new(symbols, modules);
    for (uint32_t i = 0; i < tuple_table_count(&symbols->functions); i++)
        if (members[i].is_in_doubt)
            return true;
    return false;
}

static void match_modules(struct matcher *matcher, const struct snapshot *snapshot)
{
    struct frame_symbols *symbols = matcher->symbolizer->symbols;
    matcher->modules = module_sides_new(snapshot);
    g_autoptr(GArray) all = find_renamed_modules(symbols, matcher->modules, snapshot->module_count);
    for (guint i = 0; i < all->len; i++) {
        const struct renamed_module *renamed = &g_array_index(all, struct renamed_module, i);
        frame_symbols_merge_module(symbols, renamed->old_name, renamed->successor);
        named_functions_forget(&matcher->symbolizer->functions);
        notes_add(matcher->module_notes, "renamed-module",
                  "The old profile's %s is shown as %s, since they have %u function%s in common.",
                  renamed->old_name, profile_module(symbols->profile, renamed->successor)->name,
                  renamed->shared_count, renamed->shared_count == 1 ? "" : "s");
    }
    unlike_sides_note(symbols, snapshot, matcher->modules, matcher->module_notes);
    mixed_builds_note(snapshot, matcher->modules, matcher->module_notes);
    matcher->notes_version++;
    matcher->needs_lines = has_doubtful_names(symbols, matcher->modules);
}

static void run_alignment(struct job *job)
{
    struct alignment_job *aligning = (struct alignment_job *)job;
    aligning->alignment = align_files(aligning->pairs, aligning->matcher->sources, aligning->notes);
}

static void take_alignment(struct job *job, bool has_run)
{
    g_autofree struct alignment_job *aligning = (struct alignment_job *)job;
    struct matcher *matcher = aligning->matcher;
    struct frame_symbols *symbols = matcher->symbolizer->symbols;
    g_array_unref(aligning->pairs);
    notes_release(matcher->doubts);
    matcher->doubts = aligning->notes;
    matcher->notes_version++;
    matcher->is_aligning = false;
    if (!has_run)
        return;
    const bool is_current = symbols->detail_version == aligning->detail_version;
    g_ptr_array_add(matcher->alignments, aligning->alignment);
    notes_release(matcher->function_doubts);
    matcher->function_doubts = notes_new();
    function_pairs_apply(symbols, matcher->modules, aligning->alignment, matcher->sources,
                         matcher->function_doubts);
    g_autofree bool *is_moved =
        moved_functions_find(symbols, matcher->modules, aligning->alignment, matcher->sources);
    frame_symbols_align(symbols, aligning->alignment, is_moved);
    lineless_sites_share(symbols, matcher->modules);
    matcher->aligned_version = is_current ? symbols->detail_version : 0;
}

static void start_alignment(struct matcher *matcher)
{
    const struct frame_symbols *symbols = matcher->symbolizer->symbols;
    const struct alignment_job job = {{run_alignment, take_alignment},
                                      matcher,
                                      file_pairs_new(symbols, matcher->modules),
                                      symbols->detail_version,
                                      .notes = notes_new()};
    matcher->is_aligning = true;
    worker_pool_submit(matcher->symbolizer->workers, g_memdup2(&job, sizeof job), AT_ONCE);
}

static void check_merged_inputs(struct matcher *matcher, const struct snapshot *snapshot)
{
    if (matcher->modules || snapshot->summary.inputs->len < 2)
        return;
    matcher->modules = module_sides_new(snapshot);
    mixed_builds_note(snapshot, matcher->modules, matcher->module_notes);
    matcher->notes_version++;
}

void matcher_update(struct matcher *matcher, const struct snapshot *snapshot, bool is_resolving)
{
    struct frame_symbols *symbols = matcher->symbolizer->symbols;
    if (!summary_has_samples(&snapshot->summary, SIDE_BASE)) {
        check_merged_inputs(matcher, snapshot);
        return;
    }
    symbols->awaits_alignment = matcher->wants_lines && !symbols->alignment;
    if (!matcher->modules && !matcher->symbolizer->tables_awaited)
        match_modules(matcher, snapshot);
    matcher->notes_version += matcher->shows_doubts != matcher->wants_lines;
    matcher->shows_doubts = matcher->wants_lines;
    if (!matcher->modules || !(matcher->wants_lines || matcher->needs_lines) || matcher->is_aligning)
        return;
    frame_symbols_want_all(symbols);
    if (!is_resolving && !symbols->wanted->len &&
        (!symbols->alignment || matcher->aligned_version != symbols->detail_version))
        start_alignment(matcher);
}

void matcher_add_notes(const struct matcher *matcher, struct notes *notes)
{
    if (matcher->doubts && matcher->shows_doubts)
        notes_add_all(notes, matcher->doubts);
    if (matcher->function_doubts)
        notes_add_all(notes, matcher->function_doubts);
    notes_add_all(notes, matcher->module_notes);
}
