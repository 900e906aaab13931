#include "import/perf/waits/wakers.h"

/* From an exit's record until the thread that it wakes runs: usually, and with a large process or busy cores.
 */
enum { PROMPT_NANOSECONDS = 10 * 1000 * 1000, LATE_NANOSECONDS = 50 * 1000 * 1000 };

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

/* How well an exit explains the end of a wait. */
enum evidence {
    EVIDENCE_NONE,
    EVIDENCE_POSSIBLE, /* too weak to name it */
    EVIDENCE_DOUBTFUL,
    EVIDENCE_GOOD,
};

/* For a wait that something else could have ended too, such as a timeout. */
static enum evidence judge_by_delay(uint64_t delay)
{
    return delay <= PROMPT_NANOSECONDS ? EVIDENCE_GOOD
           : delay <= LATE_NANOSECONDS ? EVIDENCE_DOUBTFUL
                                       : EVIDENCE_NONE;
}

/* A thread is nearly always joined by the one that made it. */
static enum evidence judge_own_thread(const struct thread_exit *exit, const struct unexplained_wait *wait)
{
    if (wait->reason != STATE_WAITING_LOCK && wait->reason != STATE_WAITING_UNKNOWN)
        return EVIDENCE_NONE;
    if (wait->lock == LOCK_USE_OTHER)
        return EVIDENCE_NONE;
    const enum evidence evidence =
        wait->lock == LOCK_USE_JOIN ? EVIDENCE_GOOD : judge_by_delay(wait->time.end - exit->time);
    return exit->maker_tid == wait->tid ? evidence : MIN(evidence, EVIDENCE_DOUBTFUL);
}

/* A process that ends frees its memory, then closes its files and their locks, and then tells its parent. */
static enum evidence judge_other_process(const struct thread_exit *exit, const struct unexplained_wait *wait)
{
    const bool is_child = exit->parent_pid == wait->pid;
    const enum evidence by_delay = judge_by_delay(wait->time.end - exit->time);
    const enum evidence at_most_possible = MIN(by_delay, EVIDENCE_POSSIBLE);
    switch (wait->reason) {
    case STATE_WAITING_CHILD:
        return is_child ? EVIDENCE_GOOD : EVIDENCE_NONE;
    case STATE_WAITING_SIGNAL:
    case STATE_WAITING_POLL:
    case STATE_WAITING_UNKNOWN:
        return is_child ? by_delay : at_most_possible;
    case STATE_WAITING_PIPE: /* which never times out */
        return MAX(by_delay, is_child ? EVIDENCE_DOUBTFUL : EVIDENCE_POSSIBLE);
    case STATE_WAITING_NETWORK:
        return at_most_possible;
    case STATE_WAITING_LOCK:
        return wait->lock == LOCK_USE_UNKNOWN ? at_most_possible : EVIDENCE_NONE;
    default:
        return EVIDENCE_NONE;
    }
}

static const struct thread_exit *recent_exit(const struct wakers *wakers, uint64_t back)
{
    return &wakers->exits[(wakers->exit_count - back) % RECENT_EXITS];
}

bool wakers_have_exit_since(const struct wakers *wakers, uint64_t time)
{
    return wakers->exit_count && recent_exit(wakers, 1)->time > time;
}

/* Of equally good exits the latest is taken. Where a thread joins several in turn, that is the one that
 * kept it. */
struct exit_guess wakers_guess_exit(const struct wakers *wakers, const struct unexplained_wait *wait)
{
    const struct thread_exit *best = NULL;
    enum evidence most = EVIDENCE_NONE;
    bool has_rival = false;
    for (uint64_t back = 1; back <= MIN(wakers->exit_count, RECENT_EXITS); back++) {
        const struct thread_exit *exit = recent_exit(wakers, back);
        if (exit->time <= wait->time.start)
            break;
        const enum evidence evidence = exit->time > wait->time.end ? EVIDENCE_NONE
                                       : exit->pid == wait->pid    ? judge_own_thread(exit, wait)
                                       : exit->ends_process        ? judge_other_process(exit, wait)
                                                                   : EVIDENCE_NONE;
        if (evidence > most) {
            best = exit;
            most = evidence;
        } else if (best && evidence == most && exit->pid != wait->pid) {
            has_rival |= exit->comm != best->comm && best->time - exit->time <= LATE_NANOSECONDS;
        }
    }
    return (struct exit_guess){most >= EVIDENCE_DOUBTFUL ? best : NULL,
                               .is_doubtful = most == EVIDENCE_GOOD ? has_rival : most != EVIDENCE_NONE};
}
