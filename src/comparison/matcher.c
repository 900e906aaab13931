#include "comparison/matcher.h"

#include "comparison/aligner.h"
#include "comparison/module_sides.h"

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
                                .renamings = notes_new()};
}

void matcher_deinit(struct matcher *matcher)
{
    g_free(matcher->sides);
    g_ptr_array_unref(matcher->alignments);
    notes_release(matcher->renamings);
    notes_release(matcher->doubts);
}

static void match_modules(struct matcher *matcher, const struct snapshot *snapshot)
{
    struct frame_symbols *symbols = matcher->symbolizer->symbols;
    matcher->sides = module_sides_new(snapshot);
    g_autoptr(GArray) all = find_renamed_modules(symbols, matcher->sides, snapshot->module_count);
    for (guint i = 0; i < all->len; i++) {
        const struct renamed_module *renamed = &g_array_index(all, struct renamed_module, i);
        frame_symbols_merge_module(symbols, renamed->old_name, renamed->successor);
        named_functions_forget(&matcher->symbolizer->functions);
        notes_add(matcher->renamings, "renamed-module",
                  "The old profile's %s is shown as %s, since they have %u function%s in common.",
                  renamed->old_name, profile_module(symbols->profile, renamed->successor)->name,
                  renamed->shared_count, renamed->shared_count == 1 ? "" : "s");
        matcher->notes_version++;
    }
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
    frame_symbols_align(symbols, aligning->alignment);
    matcher->aligned_version = is_current ? symbols->detail_version : 0;
}

static void start_alignment(struct matcher *matcher)
{
    const struct frame_symbols *symbols = matcher->symbolizer->symbols;
    const struct alignment_job job = {{run_alignment, take_alignment},
                                      matcher,
                                      file_pairs_new(symbols, matcher->sides),
                                      symbols->detail_version,
                                      .notes = notes_new()};
    matcher->is_aligning = true;
    worker_pool_submit(matcher->symbolizer->workers, g_memdup2(&job, sizeof job), AT_ONCE);
}

void matcher_update(struct matcher *matcher, const struct snapshot *snapshot, bool is_resolving)
{
    struct frame_symbols *symbols = matcher->symbolizer->symbols;
    if (!summary_has_samples(&snapshot->summary, SIDE_BASE))
        return;
    symbols->awaits_alignment = matcher->wants_lines && !symbols->alignment;
    if (!matcher->sides && !matcher->symbolizer->tables_awaited)
        match_modules(matcher, snapshot);
    if (!matcher->sides || !matcher->wants_lines || matcher->is_aligning)
        return;
    frame_symbols_want_all(symbols);
    if (!is_resolving && !symbols->wanted->len &&
        (!symbols->alignment || matcher->aligned_version != symbols->detail_version))
        start_alignment(matcher);
}

void matcher_add_notes(const struct matcher *matcher, struct notes *notes)
{
    if (matcher->doubts)
        notes_add_all(notes, matcher->doubts);
    notes_add_all(notes, matcher->renamings);
}
