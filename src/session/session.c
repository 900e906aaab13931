#include "session/session.h"

#include "analysis/query/function_lookup.h"
#include "base/threads/lock.h"
#include "base/threads/thread.h"
#include "session/annotation_cache.h"

#include <sys/eventfd.h>
#include <unistd.h>

struct session {
    struct workspace *workspace;
    pthread_t thread;
    int result_event;
    atomic_bool has_request;
    atomic_bool is_closing;

    pthread_mutex_t lock;
    struct request posted;
    struct result *result;

    /* The analysis thread's own. */
    struct request request;
    struct view_cache views;
    struct annotation_cache pane;
    struct seek_outcome seek;
    uint64_t task_serial;
    char *task_message;
    bool has_task_failed;
    bool was_pending;     /* the last rows that were posted */
    uint64_t answered;    /* the last request's serial */
    uint64_t last_answer; /* a hash of what the last result held */
};

static bool take_request(struct session *session)
{
    HOLD_LOCK(&session->lock);
    if (!atomic_exchange(&session->has_request, false))
        return false;
    request_deinit(&session->request);
    session->request = session->posted;
    session->posted = (struct request){0};
    return true;
}

static void post_result(struct session *session, struct result *result)
{
    pthread_mutex_lock(&session->lock);
    struct result *unseen = session->result;
    session->result = result;
    pthread_mutex_unlock(&session->lock);
    g_clear_pointer(&unseen, result_free);
    eventfd_write(session->result_event, 1);
}

static void describe_state(struct session *session, struct result *result)
{
    struct workspace *workspace = session->workspace;
    const struct view_cache *views = &session->views;
    const struct frame_symbols *symbols = &workspace->symbols;
    result->snapshot = views->selection ? snapshot_retain(views->selection->snapshot) : NULL;
    result->notes = notes_retain(workspace->notes);
    result->has_final_notes = workspace->has_final_diagnostics;
    result->is_loaded = workspace->is_loaded && result->snapshot == workspace->snapshot;
    result->awaits_names = workspace->symbolizer.tables_awaited ||
                           (views->selection && views->naming_version != symbols->naming_version);
    result->detail_share = views->needs_details && symbols->frame_count
                               ? (double)symbols->detailed_count / symbols->frame_count
                               : 1;
    result->awaits_rows =
        views->is_pending || result->detail_share < 1 || (views->needs_details && view_cache_is_stale(views));
    result->download = workspace_download(workspace);
    g_autoptr(GError) error = NULL;
    if (workspace->error)
        result->error = g_strdup(workspace->error);
    else if (workspace->is_loaded &&
             !scope_check(&session->request.query.scope, &workspace->snapshot->summary, &error))
        result->error = g_strdup(error->message);
}

static struct lookup_outcome look_up(const struct selection *selection, const char *name)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GArray) functions = functions_named(selection, name, selection->scope.inline_frames, &error);
    return functions ? (struct lookup_outcome){true, .function = g_array_index(functions, function_id, 0)}
                     : (struct lookup_outcome){true, .failure = g_strdup(error->message)};
}

static struct result *answer(struct session *session, bool may_locate)
{
    const struct request *request = &session->request;
    struct view_cache *views = &session->views;
    struct result *result = g_new(struct result, 1);
    *result = (struct result){.serial = request->serial,
                              .listing = listing_retain(views->listing),
                              .cursor = views->cursor,
                              .locations = g_ptr_array_new()};
    if (request->seek.serial != session->seek.serial)
        view_cache_seek(views, request, &session->seek, &session->has_request);
    result->seek = session->seek;
    node_path_copy(&result->seek.node_path, &session->seek.node_path);
    result->task_serial = session->task_serial;
    result->task_message = g_strdup(session->task_message);
    result->has_task_failed = session->has_task_failed;
    result->timeline = view_cache_timeline(views, request);
    if (may_locate)
        view_cache_locate(views, request, result);
    annotation_cache_update(&session->pane, &request->pane, result);
    describe_state(session, result);
    if (request->sought_name && result->is_loaded && !result->awaits_names && !result->awaits_rows &&
        views->selection)
        result->lookup = look_up(views->selection, request->sought_name);
    return result;
}

/* While a file loads, the analysis thread wakes far more often than there is anything new to draw. */
static void post_if_new(struct session *session, struct result *result)
{
    const uint64_t parts[] = {
        result->serial,
        session->views.generation,
        session->views.walked_detail_version,
        (uintptr_t)result->code,
        (uintptr_t)result->side_list,
        (uintptr_t)result->notes,
        result->is_loaded,
        result->awaits_names,
        result->awaits_rows,
        result->awaits_pane,
        result->awaits_code,
        result->error != NULL,
        result->download ? g_str_hash(result->download) : 0,
        (uint64_t)(result->detail_share * 100),
        hash_bytes(result->locations->pdata, result->locations->len * sizeof(void *)),
    };
    const uint64_t hash = hash_bytes(parts, sizeof parts);
    if (hash == session->last_answer)
        result_free(result);
    else
        post_result(session, result);
    session->last_answer = hash;
}

static void run_task(struct session *session)
{
    const struct task *task = &session->request.task;
    if (task->serial == session->task_serial)
        return;
    session->task_serial = task->serial;
    g_free(session->task_message);
    g_autoptr(GError) error = NULL;
    char *message = task->run(session->workspace, &task->query, task->argument, &error);
    session->has_task_failed = !message;
    session->task_message = message ? message : g_strdup(error->message);
}

static void serve(struct session *session)
{
    struct workspace *workspace = session->workspace;
    workspace->is_paused = session->request.is_paused;
    run_task(session);
    workspace_update(workspace);
    const uint64_t generation = session->views.generation;
    if (!view_cache_update(&session->views, &session->request, &session->has_request))
        return;
    /* New samples can bring an expanded row frames that lack details. Its inline rows would flicker. */
    if (session->views.is_pending && !session->was_pending && session->request.serial == session->answered) {
        line_resolver_dispatch(&workspace->line_resolver);
        return;
    }
    session->was_pending = session->views.is_pending;
    /* A new tree's locations take a pass over its members, so the rows of a new view go first. */
    if (session->views.generation != generation && session->request.serial != session->answered &&
        session->request.wants_locations)
        post_if_new(session, answer(session, false));
    post_if_new(session, answer(session, true));
    session->answered = session->request.serial;
    line_resolver_dispatch(&workspace->line_resolver);
}

static void *analyse(void *data)
{
    struct session *session = data;
    while (!atomic_load(&session->is_closing)) {
        if (take_request(session) || session->request.serial)
            serve(session);
        const bool is_stale = session->request.serial && view_cache_is_stale(&session->views);
        wakeup_wait(&session->workspace->wakeup, atomic_load(&session->has_request) ? 0
                                                 : is_stale ? session->views.next_refresh
                                                            : NO_DEADLINE);
    }
    return NULL;
}

struct session *session_new(const struct session_settings *settings)
{
    struct session *session = g_new(struct session, 1);
    *session =
        (struct session){workspace_new(settings), .result_event = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK),
                         .lock = PTHREAD_MUTEX_INITIALIZER};
    view_cache_init(&session->views, session->workspace);
    session->pane.views = &session->views;
    session->thread = thread_start(analyse, session);
    return session;
}

void session_free(struct session *session)
{
    atomic_store(&session->is_closing, true);
    wakeup_signal(&session->workspace->wakeup);
    pthread_join(session->thread, NULL);
    g_clear_pointer(&session->result, result_free);
    view_cache_deinit(&session->views);
    workspace_free(session->workspace);
    annotation_cache_deinit(&session->pane);
    request_deinit(&session->posted);
    request_deinit(&session->request);
    node_path_deinit(&session->seek.node_path);
    g_free(session->task_message);
    close(session->result_event);
    g_free(session);
}

void session_ask(struct session *session, const struct request *request)
{
    pthread_mutex_lock(&session->lock);
    request_deinit(&session->posted);
    request_copy(&session->posted, request);
    atomic_store(&session->has_request, true);
    pthread_mutex_unlock(&session->lock);
    wakeup_signal(&session->workspace->wakeup);
}

int session_descriptor(const struct session *session)
{
    return session->result_event;
}

struct result *session_take(struct session *session)
{
    eventfd_t count;
    eventfd_read(session->result_event, &count);
    HOLD_LOCK(&session->lock);
    return g_steal_pointer(&session->result);
}

void session_set_decay(struct session *session, bool decays)
{
    loader_set_decay(session->workspace->loader, decays);
}

void session_forget_samples(struct session *session)
{
    loader_forget_samples(session->workspace->loader);
}
