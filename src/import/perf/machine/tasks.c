#include "import/perf/machine/tasks.h"

void tasks_init(struct tasks *tasks)
{
    *tasks =
        (struct tasks){.threads = g_hash_table_new(NULL, NULL), .processes = g_hash_table_new(NULL, NULL)};
}

static void free_thread(struct tasks *tasks, struct thread *thread)
{
    struct process *process = thread->process;
    if (--process->thread_count == 0) {
        if (g_hash_table_lookup(tasks->processes, GINT_TO_POINTER(process->pid)) == process)
            g_hash_table_remove(tasks->processes, GINT_TO_POINTER(process->pid));
        address_space_clear(&process->space);
        address_space_clear(&process->data_space);
        g_free(process);
    }
    *tasks_recent(tasks, thread->tid) = NULL;
    g_free(thread);
}

void tasks_deinit(struct tasks *tasks)
{
    GHashTableIter threads;
    void *thread;
    for (g_hash_table_iter_init(&threads, tasks->threads); g_hash_table_iter_next(&threads, NULL, &thread);)
        free_thread(tasks, thread);
    g_hash_table_unref(tasks->threads);
    g_hash_table_unref(tasks->processes);
}

static struct process *add_process(struct tasks *tasks, int32_t pid)
{
    struct process *process = g_new0(struct process, 1);
    process->pid = process->space.pid = pid;
    g_hash_table_insert(tasks->processes, GINT_TO_POINTER(pid), process);
    return process;
}

static struct thread *known_thread(const struct tasks *tasks, int32_t tid)
{
    return g_hash_table_lookup(tasks->threads, GINT_TO_POINTER(tid));
}

/* Replaces an earlier thread with that id. */
static struct thread *add_thread(struct tasks *tasks, struct process *process, int32_t tid)
{
    struct thread *thread = g_new(struct thread, 1);
    *thread = (struct thread){.tid = tid, .comm = tid == 0 ? tasks->idle_name : NULL, .process = process};
    process->thread_count++;
    struct thread *earlier = known_thread(tasks, tid);
    g_hash_table_insert(tasks->threads, GINT_TO_POINTER(tid), thread);
    if (earlier)
        free_thread(tasks, earlier);
    return thread;
}

struct process *tasks_process(const struct tasks *tasks, int32_t pid)
{
    return g_hash_table_lookup(tasks->processes, GINT_TO_POINTER(pid));
}

static struct process *find_process(struct tasks *tasks, int32_t pid)
{
    struct process *process = tasks_process(tasks, pid);
    return process ? process : add_process(tasks, pid);
}

struct thread *tasks_find(struct tasks *tasks, int32_t pid, int32_t tid)
{
    struct thread **recent = tasks_recent(tasks, tid);
    struct thread *thread = *recent && (*recent)->tid == tid ? *recent : known_thread(tasks, tid);
    if (!thread || (thread->process->pid != pid && pid != -1))
        thread = add_thread(tasks, find_process(tasks, pid), tid);
    return *recent = thread;
}

void tasks_fork(struct tasks *tasks, int32_t pid, int32_t tid, int32_t parent_pid, int32_t parent_tid,
                bool inherits_mappings)
{
    const struct thread *parent = tasks_find(tasks, parent_pid, parent_tid);
    const char *comm = parent->comm;
    struct process *process =
        pid == parent_pid || pid != tid ? find_process(tasks, pid) : add_process(tasks, pid);
    if (inherits_mappings && process->thread_count == 0) {
        address_space_copy(&process->space, &parent->process->space);
        address_space_copy(&process->data_space, &parent->process->data_space);
    }
    add_thread(tasks, process, tid)->comm = comm;
}

void tasks_exit(struct tasks *tasks, int32_t tid)
{
    struct thread *thread = known_thread(tasks, tid);
    if (!thread)
        return;
    thread->exit_number = ++tasks->exit_count;
    int32_t *slot = &tasks->exited[tasks->exit_count % EXITED_THREADS_KEPT];
    struct thread *oldest = known_thread(tasks, *slot);
    *slot = tid;
    if (oldest && oldest->exit_number && oldest->exit_number + EXITED_THREADS_KEPT == tasks->exit_count) {
        g_hash_table_remove(tasks->threads, GINT_TO_POINTER(oldest->tid));
        free_thread(tasks, oldest);
    }
}
