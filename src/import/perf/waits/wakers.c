#include "import/perf/waits/wakers.h"

/* A wait that can also time out is put down to an exit only if it ends this soon after. */
enum { LONGEST_EXIT_NANOSECONDS = 50 * 1000 * 1000 };

BEGIN_INTERNED_KEY
struct waker_key {
    const char *comm;
    intptr_t tid;
};
END_INTERNED_KEY

struct waker {
    struct waker_key key;
    label_set_id labels;
};

void wakers_init(struct wakers *wakers, struct builder *builder)
{
    *wakers = (struct wakers){.builder = builder};
    tuple_table_init(&wakers->labels, sizeof(struct waker_key), sizeof(struct waker));
}

void wakers_deinit(struct wakers *wakers)
{
    tuple_table_deinit(&wakers->labels);
}

label_set_id wakers_label(struct wakers *wakers, int32_t tid, const char *comm)
{
    bool is_new = false;
    struct waker *waker = tuple_table_at(
        &wakers->labels, tuple_table_intern(&wakers->labels, &(struct waker_key){comm, tid}, &is_new));
    if (is_new) {
        g_autofree char *number = g_strdup_printf("%d", tid);
        const struct label labels[] = {{WAKER_LABEL, number, true}, {WAKER_LABEL "-comm", comm, false}};
        waker->labels =
            builder_add_labels(wakers->builder, &(struct new_label_set){labels, .count = comm ? 2 : 1});
    }
    return waker->labels;
}

void wakers_add_exit(struct wakers *wakers, const struct thread_exit *exit)
{
    wakers->exits[wakers->exit_count++ % RECENT_EXITS] = *exit;
}

static bool can_end(const struct thread_exit *exit, int32_t pid, enum thread_state reason)
{
    const bool is_child = exit->parent_pid == pid;
    switch (reason) {
    case STATE_WAITING_LOCK: /* pthread_join */
        return exit->pid == pid;
    case STATE_WAITING_CHILD:
    case STATE_WAITING_SIGNAL:
    case STATE_WAITING_POLL:
        return is_child;
    case STATE_WAITING_PIPE: /* its other end was closed */
        return exit->pid != pid;
    case STATE_WAITING_UNKNOWN:
        return is_child || exit->pid == pid;
    default:
        return false;
    }
}

const struct thread_exit *wakers_find_exit(const struct wakers *wakers, int32_t pid, enum thread_state reason,
                                           struct time_range wait)
{
    for (uint64_t back = 1; back <= MIN(wakers->exit_count, RECENT_EXITS); back++) {
        const struct thread_exit *exit = &wakers->exits[(wakers->exit_count - back) % RECENT_EXITS];
        if (exit->time <= wait.start ||
            (reason != STATE_WAITING_CHILD && exit->time + LONGEST_EXIT_NANOSECONDS < wait.end))
            break;
        if (exit->time <= wait.end && can_end(exit, pid, reason))
            return exit;
    }
    return NULL;
}
