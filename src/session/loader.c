#include "session/loader.h"

#include "base/threads/lock.h"
#include "base/threads/thread.h"
#include "import/import.h"
#include "profile/decay.h"

#include <malloc.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

enum { LIVE_REFRESH_MICROSECONDS = 1000000, LIVE_IDLE_MILLISECONDS = 200 };

struct loader {
    const struct session_settings *settings;
    struct wakeup *wakeup;
    struct binary_set *binaries;
    pthread_t thread;
    int stop_event;
    atomic_bool is_stopping;
    atomic_bool decays;
    atomic_bool must_forget;

    /* The loader thread's own. */
    struct builder builder;
    struct decay decay;
    int64_t next_refresh;
    uint32_t published_samples;

    pthread_mutex_t lock;
    struct snapshot *latest;
    bool is_done;
    GError *error;
};

static void publish(struct loader *loader, bool is_done, GError *error)
{
    struct snapshot *snapshot = builder_snapshot(&loader->builder);
    loader->published_samples = snapshot->sample_count;
    pthread_mutex_lock(&loader->lock);
    struct snapshot *unseen = loader->latest;
    loader->latest = snapshot;
    loader->is_done = is_done;
    loader->error = error;
    pthread_mutex_unlock(&loader->lock);
    snapshot_release(unseen);
    wakeup_signal(loader->wakeup);
}

/* A live screen changes once a second, so that it can be read; only its first rows come sooner. */
static void refresh_live(struct loader *loader)
{
    const int64_t now = g_get_monotonic_time();
    if (atomic_exchange(&loader->must_forget, false)) {
        decay_forget_all(&loader->decay, &loader->builder);
        publish(loader, false, NULL);
    } else if (now >= loader->next_refresh) {
        loader->next_refresh = now + LIVE_REFRESH_MICROSECONDS;
        binary_set_refresh(loader->binaries);
        publish(loader, false, NULL);
        if (atomic_load(&loader->decays))
            decay_samples(&loader->decay, &loader->builder);
    } else if (!loader->published_samples && loader->builder.store->samples.count) {
        publish(loader, false, NULL);
    }
}

static bool pass_checkpoint(void *listener, struct builder *builder)
{
    struct loader *loader = listener;
    if (loader->settings->is_live)
        refresh_live(loader);
    else if (builder->store->samples.count != loader->published_samples)
        publish(loader, false, NULL);
    return !atomic_load(&loader->is_stopping);
}

static enum wait_result wait_for_input(void *listener, int descriptor)
{
    const struct loader *loader = listener;
    struct pollfd events[] = {{descriptor, POLLIN, 0}, {loader->stop_event, POLLIN, 0}};
    const int ready =
        poll(events, G_N_ELEMENTS(events), loader->settings->is_live ? LIVE_IDLE_MILLISECONDS : -1);
    return events[1].revents ? WAIT_STOPPED : ready == 0 ? WAIT_IDLE : WAIT_READY;
}

static void *load(void *data)
{
    thread_set_name("loader");
    struct loader *loader = data;
    const struct session_settings *settings = loader->settings;
    const struct importer importer = {&loader->builder, loader->binaries, settings->wants_history,
                                      settings->is_live, wait_for_input};
    GError *error = NULL;
    if (settings->is_live)
        import_descriptor(&importer, settings->live_descriptor, settings->paths[0], SIDE_NEW, &error);
    for (const char *const *path = settings->base_paths; path && *path && !error; path++)
        import_path(&importer, *path, SIDE_BASE, &error);
    for (const char *const *path = settings->paths; *path && !error && !settings->is_live; path++)
        import_path(&importer, *path, SIDE_NEW, &error);
    builder_finish(&loader->builder);
    binary_set_refresh(loader->binaries);
    publish(loader, true, error);
    malloc_trim(0);
    return NULL;
}

struct loader *loader_new(const struct session_settings *settings, struct wakeup *wakeup)
{
    struct loader *loader = g_new(struct loader, 1);
    *loader = (struct loader){settings, wakeup, .stop_event = eventfd(0, EFD_CLOEXEC), .decays = true,
                              .lock = PTHREAD_MUTEX_INITIALIZER};
    builder_init(&loader->builder);
    loader->builder.checkpoint = pass_checkpoint;
    loader->builder.listener = loader;
    loader->binaries = binary_set_new(&loader->builder.profile, &settings->binaries);
    loader->thread = thread_start(load, loader);
    return loader;
}

void loader_stop(struct loader *loader)
{
    atomic_store(&loader->is_stopping, true);
    eventfd_write(loader->stop_event, 1);
    binary_set_cancel(loader->binaries);
    pthread_join(loader->thread, NULL);
}

void loader_free(struct loader *loader)
{
    snapshot_release(loader->latest);
    g_clear_error(&loader->error);
    binary_set_free(loader->binaries);
    builder_deinit(&loader->builder);
    close(loader->stop_event);
    g_free(loader);
}

struct profile *loader_profile(struct loader *loader)
{
    return &loader->builder.profile;
}

struct binary_set *loader_binaries(const struct loader *loader)
{
    return loader->binaries;
}

struct loader_news loader_take_news(struct loader *loader)
{
    HOLD_LOCK(&loader->lock);
    return (struct loader_news){g_steal_pointer(&loader->latest), loader->is_done,
                                loader->error ? loader->error->message : NULL};
}

void loader_set_decay(struct loader *loader, bool decays)
{
    atomic_store(&loader->decays, decays);
}

void loader_forget_samples(struct loader *loader)
{
    atomic_store(&loader->must_forget, true);
}
