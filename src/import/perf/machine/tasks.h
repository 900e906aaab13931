/* The recorded machine's threads, their names, and the address spaces that they share. */
#pragma once

#include "import/perf/machine/address_space.h"

#include <glib.h>
#include <stdbool.h>

/* Samples still come from a thread that has exited, so it is kept until this many more have. */
enum { EXITED_THREADS_KEPT = 1024, RECENT_THREADS = 16 };

struct process {
    int32_t pid;
    uint32_t thread_count;
    struct address_space space;      /* its code */
    struct address_space data_space; /* all its mappings, if the recording has addresses of data */
};

struct thread {
    int32_t tid;
    const char *comm; /* or NULL */
    struct process *process;
    uint64_t exit_number; /* from 1; 0 while it runs */
};

struct tasks {
    GHashTable *threads;
    GHashTable *processes;
    const char *idle_name; /* of thread 0, which no record names */
    struct thread *recent[RECENT_THREADS];
    int32_t exited[EXITED_THREADS_KEPT];
    uint64_t exit_count;
};

void tasks_init(struct tasks *tasks);
void tasks_deinit(struct tasks *tasks);

/* NULL if it is not known. */
struct process *tasks_process(const struct tasks *tasks, int32_t pid);

/* Adds the thread if it is new. */
struct thread *tasks_find(struct tasks *tasks, int32_t pid, int32_t tid);

/* The slot in which the thread would be if it was found lately. It may hold another thread, or NULL. */
static inline struct thread **tasks_recent(struct tasks *tasks, int32_t tid)
{
    return &tasks->recent[(uint32_t)tid % RECENT_THREADS];
}

/* A new process starts with a copy of its parent's mappings if `inherits_mappings`. */
void tasks_fork(struct tasks *tasks, int32_t pid, int32_t tid, int32_t parent_pid, int32_t parent_tid,
                bool inherits_mappings);
void tasks_exit(struct tasks *tasks, int32_t tid);
