#include "session/workspace.h"

#include "base/lock.h"

enum { FIRST_CENSUS_SAMPLES = 4096, CENSUS_PERIOD_MICROSECONDS = 5000000 };

struct census_job {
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
    bell_ring(&workspace->bell);
}

struct workspace *workspace_new(const struct session_settings *settings)
{
    struct workspace *workspace = g_new(struct workspace, 1);
    *workspace = (struct workspace){*settings, .download_lock = PTHREAD_MUTEX_INITIALIZER,
                                    .census_time = g_get_monotonic_time()};
    workspace->settings.binaries.report_download = report_download;
    workspace->settings.binaries.listener = workspace;
    workspace->team = team_of_all_cores();
    bell_init(&workspace->bell);
    workspace->loader = loader_new(&workspace->settings, &workspace->bell);
    workspace->workers = workers_new(&workspace->bell);
    struct binary_set *binaries = loader_binaries(workspace->loader);
    catalog_init(&workspace->catalog, loader_profile(workspace->loader));
    workspace->catalog.full_source_paths = settings->full_source_paths;
    namer_init(&workspace->namer, &workspace->catalog, binaries, workspace->workers,
               settings->binaries.keep_mangled);
    workspace->detailer.namer = &workspace->namer;
    workspace->sources = source_cache_new(&workspace->settings.binaries, binaries);
    workspace->census = census_new(binaries);
    return workspace;
}

void workspace_free(struct workspace *workspace)
{
    loader_stop(workspace->loader);
    workers_free(workspace->workers);
    notes_release(workspace->notes);
    census_free(workspace->census);
    source_cache_free(workspace->sources);
    namer_deinit(&workspace->namer);
    catalog_deinit(&workspace->catalog);
    snapshot_release(workspace->snapshot);
    loader_free(workspace->loader);
    g_free(workspace->download);
    g_free(workspace);
}

static void run_census(struct job *job)
{
    struct census_job *census = (struct census_job *)job;
    census->notes = census_take(census->workspace->census, census->snapshot);
}

static void finish_census(struct job *job, bool has_run)
{
    g_autofree struct census_job *census = (struct census_job *)job;
    struct workspace *workspace = census->workspace;
    notes_release(workspace->notes);
    workspace->notes = census->notes;
    workspace->is_taking_census = false;
    workspace->has_final_census = census->is_final && has_run;
    snapshot_release(census->snapshot);
}

/* Early rounds read, beside the loader, the debug files that the last one will need. */
static void start_census_if_due(struct workspace *workspace)
{
    if (!workspace->snapshot || workspace->is_taking_census || workspace->has_final_census ||
        workspace->namer.tables_awaited)
        return;
    const uint32_t samples = workspace->snapshot->sample_count;
    const int64_t now = g_get_monotonic_time();
    const bool has_grown = samples >= FIRST_CENSUS_SAMPLES && samples / 4 >= workspace->census_samples;
    const bool has_aged =
        samples != workspace->census_samples && now > workspace->census_time + CENSUS_PERIOD_MICROSECONDS;
    if (!workspace->is_loaded && !has_grown && !has_aged)
        return;
    workspace->is_taking_census = true;
    workspace->census_samples = samples;
    workspace->census_time = now;
    const struct census_job job = {{run_census, finish_census},
                                   workspace,
                                   snapshot_retain(workspace->snapshot),
                                   .is_final = workspace->is_loaded};
    workers_submit(workspace->workers, g_memdup2(&job, sizeof job), IN_TURN);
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
    namer_name_up_to(&workspace->namer, news.snapshot->frame_count);
}

void workspace_update(struct workspace *workspace)
{
    workers_collect(workspace->workers);
    if (!workspace->is_paused)
        take_snapshot(workspace);
    detailer_dispatch(&workspace->detailer);
    start_census_if_due(workspace);
}

bool workspace_is_resolving(const struct workspace *workspace)
{
    return workspace->namer.tables_awaited || workspace->detailer.frames_awaited ||
           workspace->catalog.wanted->len;
}

char *workspace_download(struct workspace *workspace)
{
    HOLD_LOCK(&workspace->download_lock);
    return g_strdup(workspace->download);
}

static void wait_for_news(struct workspace *workspace)
{
    bell_wait(&workspace->bell, NO_DEADLINE);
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
    if (with_details)
        catalog_want_all(&workspace->catalog);
    for (workspace_update(workspace); workspace_is_resolving(workspace);)
        wait_for_news(workspace);
    workspace->is_paused = was_paused;
}

bool workspace_load(struct workspace *workspace, bool with_details, GError **error)
{
    while (!workspace->is_loaded) {
        wait_for_news(workspace);
        /* In batches, so that each is resolved in address order. */
        const struct catalog *catalog = &workspace->catalog;
        if (with_details && !workspace->detailer.frames_awaited &&
            catalog->frame_count > catalog->detailed_count + catalog->detailed_count / 4)
            catalog_want_all(&workspace->catalog);
    }
    if (workspace->error)
        return error_set(error, "%s", workspace->error);
    workspace_resolve(workspace, with_details);
    return true;
}

const struct notes *workspace_await_notes(struct workspace *workspace)
{
    for (workspace_update(workspace); !workspace->has_final_census;)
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
    return selection_new(workspace->snapshot, &workspace->catalog, &query->scope, event, workspace->team,
                         NULL);
}
