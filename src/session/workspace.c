#include "session/workspace.h"

#include "base/threads/lock.h"

enum { FIRST_DIAGNOSTICS_SAMPLES = 4096, DIAGNOSTICS_PERIOD_MICROSECONDS = 5000000 };

struct diagnostics_job {
    struct job job;
    struct workspace *workspace;
    struct snapshot *snapshot;
    bool is_final;
    struct notes *notes;
};

static void report_download(void *listener, const char *progress)
{
    struct workspace *workspace = listener;
    pthread_mutex_lock(&workspace->download_lock);
    g_free(workspace->download);
    workspace->download = g_strdup(progress);
    pthread_mutex_unlock(&workspace->download_lock);
    wakeup_signal(&workspace->wakeup);
}

struct workspace *workspace_new(const struct session_settings *settings)
{
    struct workspace *workspace = g_new(struct workspace, 1);
    *workspace = (struct workspace){*settings, .download_lock = PTHREAD_MUTEX_INITIALIZER,
                                    .diagnostics_time = g_get_monotonic_time()};
    workspace->settings.binaries.report_download = report_download;
    workspace->settings.binaries.listener = workspace;
    workspace->parallelism = parallelism_of_all_cores();
    wakeup_init(&workspace->wakeup);
    workspace->loader = loader_new(&workspace->settings, &workspace->wakeup);
    workspace->workers = worker_pool_new(&workspace->wakeup);
    struct binary_set *binaries = loader_binaries(workspace->loader);
    frame_symbols_init(&workspace->symbols, loader_profile(workspace->loader));
    workspace->symbols.full_source_paths = settings->full_source_paths;
    workspace->symbols.short_paths = settings->short_paths;
    symbolizer_init(&workspace->symbolizer, &workspace->symbols, binaries, workspace->workers,
                    settings->binaries.keep_mangled);
    workspace->line_resolver.symbolizer = &workspace->symbolizer;
    workspace->inferrer = frame_inferrer_new(&workspace->symbolizer, loader_profile(workspace->loader));
    workspace->sources = source_cache_new(&workspace->settings.binaries, binaries);
    matcher_init(&workspace->matcher, &workspace->symbolizer, workspace->sources);
    workspace->diagnostics = diagnostics_new(binaries);
    return workspace;
}

void workspace_free(struct workspace *workspace)
{
    loader_stop(workspace->loader);
    worker_pool_free(workspace->workers);
    frame_inferrer_free(workspace->inferrer);
    line_resolver_deinit(&workspace->line_resolver);
    notes_release(workspace->notes);
    notes_release(workspace->diagnosed);
    matcher_deinit(&workspace->matcher);
    diagnostics_free(workspace->diagnostics);
    source_cache_free(workspace->sources);
    symbolizer_deinit(&workspace->symbolizer);
    frame_symbols_deinit(&workspace->symbols);
    snapshot_release(workspace->snapshot);
    loader_free(workspace->loader);
    g_free(workspace->download);
    g_free(workspace);
}

static void run_diagnostics(struct job *job)
{
    struct diagnostics_job *diagnostics = (struct diagnostics_job *)job;
    diagnostics->notes = diagnostics_check(diagnostics->workspace->diagnostics, diagnostics->snapshot);
}

static void gather_notes(struct workspace *workspace)
{
    g_clear_pointer(&workspace->notes, notes_release);
    workspace->matcher_notes_version = workspace->matcher.notes_version;
    if (!workspace->diagnosed)
        return;
    workspace->notes = notes_new();
    notes_add_all(workspace->notes, workspace->diagnosed);
    matcher_add_notes(&workspace->matcher, workspace->notes);
}

static void finish_diagnostics(struct job *job, bool has_run)
{
    g_autofree struct diagnostics_job *diagnostics = (struct diagnostics_job *)job;
    struct workspace *workspace = diagnostics->workspace;
    notes_release(workspace->diagnosed);
    workspace->diagnosed = diagnostics->notes;
    gather_notes(workspace);
    workspace->is_taking_diagnostics = false;
    workspace->has_final_diagnostics = diagnostics->is_final && has_run;
    snapshot_release(diagnostics->snapshot);
}

/* Early rounds read, beside the loader, the debug files that the last one will need. */
static void start_diagnostics_if_due(struct workspace *workspace)
{
    /* A download or an overwritten file outdates the notes. */
    const uint32_t revision = binary_set_revision(loader_binaries(workspace->loader));
    const bool are_outdated = revision != workspace->diagnostics_revision;
    workspace->has_final_diagnostics &= !are_outdated;
    if (!workspace->snapshot || workspace->is_taking_diagnostics || workspace->has_final_diagnostics ||
        workspace->symbolizer.tables_awaited)
        return;
    const uint32_t samples = workspace->snapshot->sample_count;
    const int64_t now = g_get_monotonic_time();
    const bool has_grown =
        samples >= FIRST_DIAGNOSTICS_SAMPLES && samples / 4 >= workspace->diagnostics_samples;
    const bool has_aged = samples != workspace->diagnostics_samples &&
                          now > workspace->diagnostics_time + DIAGNOSTICS_PERIOD_MICROSECONDS;
    if (!workspace->is_loaded && !has_grown && !has_aged)
        return;
    workspace->is_taking_diagnostics = true;
    workspace->diagnostics_samples = samples;
    workspace->diagnostics_time = now;
    workspace->diagnostics_revision = revision;
    const struct diagnostics_job job = {{run_diagnostics, finish_diagnostics},
                                        workspace,
                                        snapshot_retain(workspace->snapshot),
                                        .is_final = workspace->is_loaded};
    worker_pool_submit(workspace->workers, g_memdup2(&job, sizeof job), IN_TURN);
}

static void take_snapshot(struct workspace *workspace)
{
    const struct loader_news news = loader_take_news(workspace->loader);
    if (!news.snapshot)
        return;
    snapshot_release(workspace->snapshot);
    workspace->snapshot = news.snapshot;
    workspace->is_loaded = news.is_done;
    workspace->error = news.error;
    symbolizer_name_up_to(&workspace->symbolizer, news.snapshot->frame_count);
}

void workspace_update(struct workspace *workspace)
{
    worker_pool_collect(workspace->workers);
    if (!workspace->is_paused)
        take_snapshot(workspace);
    symbolizer_refresh(&workspace->symbolizer);
    if (!workspace->settings.skips_inferring)
        frame_inferrer_update(workspace->inferrer, workspace->snapshot);
    if (workspace->is_loaded && !workspace->error)
        matcher_update(&workspace->matcher, workspace->snapshot, workspace_is_resolving(workspace));
    if (workspace->matcher_notes_version != workspace->matcher.notes_version)
        gather_notes(workspace);
    line_resolver_dispatch(&workspace->line_resolver);
    start_diagnostics_if_due(workspace);
}

bool workspace_is_resolving(const struct workspace *workspace)
{
    return workspace->symbolizer.tables_awaited || workspace->line_resolver.frames_awaited ||
           workspace->symbols.wanted->len || frame_inferrer_is_busy(workspace->inferrer) ||
           workspace->matcher.is_aligning;
}

char *workspace_download(struct workspace *workspace)
{
    HOLD_LOCK(&workspace->download_lock);
    return g_strdup(workspace->download);
}

static void wait_for_news(struct workspace *workspace)
{
    wakeup_wait(&workspace->wakeup, NO_DEADLINE);
    workspace_update(workspace);
    if (!workspace->settings.show_progress)
        return;
    g_autofree char *download = workspace_download(workspace);
    workspace->settings.show_progress(download);
}

void workspace_resolve(struct workspace *workspace, bool with_details)
{
    const bool was_paused = workspace->is_paused;
    workspace->is_paused = true;
    workspace->matcher.wants_lines |= with_details;
    for (bool is_done = false; !is_done;) {
        if (with_details)
            frame_symbols_want_all(&workspace->symbols);
        for (workspace_update(workspace); workspace_is_resolving(workspace);)
            wait_for_news(workspace);
        /* Inferred frames may have come meanwhile, and they need details too. */
        is_done = !with_details || workspace->symbols.detailed_count >= workspace->symbols.frame_count;
    }
    workspace->is_paused = was_paused;
}

bool workspace_load(struct workspace *workspace, bool with_details, GError **error)
{
    workspace->matcher.wants_lines = with_details;
    while (!workspace->is_loaded) {
        wait_for_news(workspace);
        /* In batches, so that each is resolved in address order. */
        const struct frame_symbols *symbols = &workspace->symbols;
        if (with_details && !workspace->line_resolver.frames_awaited &&
            symbols->frame_count > symbols->detailed_count + symbols->detailed_count / 4)
            frame_symbols_want_all(&workspace->symbols);
    }
    if (workspace->error)
        return error_set(error, "%s", workspace->error);
    workspace_resolve(workspace, with_details);
    return true;
}

const struct notes *workspace_await_notes(struct workspace *workspace)
{
    for (workspace_update(workspace); !workspace->has_final_diagnostics;)
        wait_for_news(workspace);
    return workspace->notes;
}

struct selection *workspace_select(struct workspace *workspace, const struct query *query, GError **error)
{
    event_id event;
    if (!workspace->snapshot) {
        error_set(error, "nothing has been read yet");
        return NULL;
    }
    const struct summary *summary = &workspace->snapshot->summary;
    if (!scope_check(&query->scope, summary, error) ||
        !scope_find_event(&query->scope, summary, &event, error))
        return NULL;
    workspace_resolve(workspace, query_needs_details(query));
    const struct scope scope = query_scope(query);
    struct selection *selection =
        selection_new(workspace->snapshot, &workspace->symbols, &scope, event, workspace->parallelism, NULL);
    if (selection->failure) {
        error_set(error, "%s", selection->failure);
        g_clear_pointer(&selection, selection_free);
    }
    return selection;
}
