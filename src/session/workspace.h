/* A profile being loaded, with its frame symbols and the threads that fill it. The thread that calls these is
 * the analyst: the session's own for the browser, and the main thread for every other command. */
#pragma once

#include "analysis/selection/selection.h"
#include "annotate/source_cache.h"
#include "comparison/matcher.h"
#include "diagnostics/diagnostics.h"
#include "session/loader.h"
#include "symbolize/frame_inferrer.h"
#include "symbolize/line_resolver.h"

struct workspace {
    struct session_settings settings;
    struct wakeup wakeup;
    struct loader *loader;
    struct worker_pool *workers;
    struct parallelism parallelism;
    struct frame_symbols symbols;
    struct symbolizer symbolizer;
    struct line_resolver line_resolver;
    struct frame_inferrer *inferrer;
    struct source_cache *sources;
    struct matcher matcher;

    struct snapshot *snapshot; /* NULL at first; the frame symbols names all its frames */
    bool is_loaded;
    const char *error;
    bool is_paused; /* new snapshots are left with the loader */

    struct diagnostics *diagnostics;
    struct notes *diagnosed; /* NULL at first */
    struct notes *notes;     /* those and the matcher's */
    uint32_t matcher_notes_version;
    bool is_taking_diagnostics;
    bool has_final_diagnostics;
    uint32_t diagnostics_samples;
    int64_t diagnostics_time;
    uint32_t diagnostics_revision; /* of the binary set */

    pthread_mutex_t download_lock;
    char *download;
};

struct workspace *workspace_new(const struct session_settings *settings);
void workspace_free(struct workspace *workspace);

/* Takes in what the other threads have done, and sends out what the frame symbols wants. */
void workspace_update(struct workspace *workspace);
/* Whether names or details are on their way. */
bool workspace_is_resolving(const struct workspace *workspace);
/* What debuginfod is fetching, for the caller to free; or NULL. */
char *workspace_download(struct workspace *workspace);

/* The rest wait. Loading ends with every frame named and, `with_details`, with its inline levels known. */
bool workspace_load(struct workspace *workspace, bool with_details, GError **error);
void workspace_resolve(struct workspace *workspace, bool with_details);
const struct notes *workspace_await_notes(struct workspace *workspace);

/* Of what has been loaded, with all the details that the query needs. */
struct selection *workspace_select(struct workspace *workspace, const struct query *query, GError **error);
