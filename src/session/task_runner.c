#include "session/task_runner.h"

#include "analysis/symbols/inferred_stacks.h"
#include "base/threads/thread.h"

struct running_task {
    struct task *task;
    struct workspace *workspace;  /* only for what never changes in it */
    struct frame_symbols symbols; /* a copy */
    struct selection *selection;
    struct inferred_stacks *inferred; /* keeps the next alive */
    const struct sequence **whole_stacks;
    bool is_loaded;
    pthread_t thread;
    atomic_bool is_cancelled;
    atomic_bool has_ended;
};

static void record_outcome(struct task *task, char *message, const GError *error)
{
    task->has_failed = !message;
    task->message = message ? message : g_strdup(error->message);
}

static void *run_task(void *data)
{
    struct running_task *running = data;
    struct workspace *workspace = running->workspace;
    thread_set_name("task");
    struct task *task = running->task;
    struct selection *selection = running->selection;
    g_autoptr(GError) error = NULL;
    const struct task_input input = {&workspace->settings,  selection,
                                     running->is_loaded,    &running->is_cancelled,
                                     running->whole_stacks, loader_binaries(workspace->loader),
                                     workspace->sources};
    char *message = task->run(task, &input, &error);
    record_outcome(task, message, error);

    atomic_store(&running->has_ended, true);
    wakeup_signal(&workspace->wakeup);
    return NULL;
}

static bool find_event(const struct snapshot *snapshot, const struct scope *scope, event_id *event,
                       GError **error)
{
    if (!snapshot)
        return error_set(error, "nothing has been read yet");
    return scope_check(scope, &snapshot->summary, error) &&
           scope_find_event(scope, &snapshot->summary, event, error);
}

static void start(struct task_runner *runner, struct task *task)
{
    struct workspace *workspace = runner->workspace;
    event_id event = {0};
    g_autoptr(GError) error = NULL;
    if (!find_event(workspace->snapshot, &task->query.scope, &event, &error)) {
        record_outcome(task, NULL, error);
        mailbox_put_finished_task(runner->mailbox, task);
        return;
    }
    struct running_task *running = runner->running = g_new(struct running_task, 1);
    *running = (struct running_task){task, workspace, .is_loaded = workspace->is_loaded};
    frame_symbols_copy(&running->symbols, &workspace->symbols);
    /* Inferred stacks keep growing on this thread, so the selection takes what it needs of them here. */
    running->symbols.inferred = workspace->symbols.inferred;
    const struct scope scope = query_scope(&task->query);
    running->selection =
        selection_new(workspace->snapshot, &running->symbols, &scope, event, workspace->parallelism, NULL);
    running->symbols.inferred = NULL;
    if (task->needs_whole_stacks) {
        running->inferred = inferred_stacks_retain(workspace->symbols.inferred, workspace->snapshot->store);
        running->whole_stacks = inferred_stacks_list(running->inferred, workspace->snapshot);
    }
    running->thread = thread_start(run_task, running);
}

static void finish(struct task_runner *runner)
{
    g_autofree struct running_task *running = g_steal_pointer(&runner->running);
    pthread_join(running->thread, NULL);
    selection_free(running->selection);
    g_free(running->whole_stacks);
    inferred_stacks_release(running->inferred);
    frame_symbols_deinit(&running->symbols);
    mailbox_put_finished_task(runner->mailbox, running->task);
}

void task_runner_deinit(struct task_runner *runner)
{
    if (runner->running) {
        atomic_store(&runner->running->is_cancelled, true);
        finish(runner);
    }
    g_clear_pointer(&runner->waiting, task_free);
}

void task_runner_update(struct task_runner *runner)
{
    struct workspace *workspace = runner->workspace;
    if (runner->running && atomic_load(&runner->running->has_ended))
        finish(runner);
    while (!runner->running && (runner->waiting || (runner->waiting = mailbox_take_task(runner->mailbox)))) {
        if (runner->waiting->needs_details || query_needs_details(&runner->waiting->query))
            frame_symbols_want_all(&workspace->symbols);
        if (workspace_is_resolving(workspace))
            return;
        start(runner, g_steal_pointer(&runner->waiting));
    }
}
