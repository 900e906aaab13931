#include "import/perf/waits/schedule.h"

/* Records of one switch come from several places in the kernel, and may be out of step by this much. */
enum { SWITCH_NANOSECONDS = 100 * 1000 };

enum phase {
    PHASE_RUNNING,
    PHASE_BLOCKED,
    PHASE_RUNNABLE,
    PHASE_UNKNOWN, /* since a loss of records */
};

struct scheduled_thread {
    struct interval_queue queue;
    enum phase phase;
    uint64_t since;
    double latency_since; /* the latency clock at `since` */
    int16_t cpu;
    bool waits_from_start;
    bool is_woken_early; /* between the sample of a switch and its record */
    int32_t parent_pid;  /* of its process; 0 like the next if it began before the recording */
    int32_t maker_tid;
    struct held_stack stack; /* of its latest switch */
    label_set_id maker;      /* until it first runs */
};

static void free_thread(void *data)
{
    struct scheduled_thread *thread = data;
    g_free(thread->queue.intervals);
    g_free(thread);
}

void schedule_init(struct schedule *schedule, const struct importer *importer)
{
    *schedule = (struct schedule){importer, .threads = g_hash_table_new_full(NULL, NULL, NULL, free_thread)};
    wall_samples_init(&schedule->samples, importer->builder);
    wakers_init(&schedule->wakers, importer->builder);
}

void schedule_deinit(struct schedule *schedule)
{
    g_hash_table_unref(schedule->threads);
    losses_deinit(&schedule->losses);
    wakers_deinit(&schedule->wakers);
    key_map_deinit(&schedule->thread_counts);
    key_map_deinit(&schedule->reason_of_stack);
    wait_reasons_deinit(&schedule->reasons);
    wall_samples_deinit(&schedule->samples);
}

static struct scheduled_thread **recent_slot(struct schedule *schedule, int32_t tid)
{
    return &schedule->recent[(uint32_t)tid % G_N_ELEMENTS(schedule->recent)];
}

static struct scheduled_thread *known_thread(struct schedule *schedule, int32_t tid)
{
    struct scheduled_thread **recent = recent_slot(schedule, tid);
    if (!*recent || (*recent)->queue.thread.tid != tid)
        *recent = g_hash_table_lookup(schedule->threads, GINT_TO_POINTER(tid));
    return *recent;
}

bool schedule_has_thread(struct schedule *schedule, int32_t tid)
{
    return known_thread(schedule, tid) != NULL;
}

static double read_latency_clock(struct schedule *schedule, uint64_t time)
{
    if (time > schedule->latency_time) {
        schedule->latency_clock +=
            (double)(time - MAX(schedule->latency_time, schedule->start)) / MAX(schedule->running_count, 1);
        schedule->latency_time = time;
    }
    return schedule->latency_clock;
}

static void enter_phase(struct schedule *schedule, struct scheduled_thread *thread, enum phase phase,
                        uint64_t time)
{
    thread->latency_since = read_latency_clock(schedule, time);
    schedule->running_count += (uint32_t)(phase == PHASE_RUNNING) - (thread->phase == PHASE_RUNNING);
    thread->phase = phase;
    thread->since = time;
}

static struct scheduled_thread *add_thread(struct schedule *schedule, const struct moment *at,
                                           enum phase phase, uint64_t since)
{
    struct scheduled_thread *thread = g_new(struct scheduled_thread, 1);
    *thread = (struct scheduled_thread){
        {.thread = {.comm = at->comm, .pid = at->pid, .tid = at->tid}}, PHASE_UNKNOWN, .cpu = UNKNOWN_NUMBER};
    enter_phase(schedule, thread, phase, at->time);
    thread->since = since;
    thread->latency_since = since < at->time ? 0 : thread->latency_since;
    key_map_add(&schedule->thread_counts, (uint32_t)at->pid, 1);
    g_hash_table_insert(schedule->threads, GINT_TO_POINTER(at->tid), thread);
    return thread;
}

/* A thread that was not seen to start has been as it is since the recording did, unless records are missing.
 */
static struct scheduled_thread *find_thread(struct schedule *schedule, const struct moment *at,
                                            enum phase phase)
{
    struct scheduled_thread *thread = known_thread(schedule, at->tid);
    if (thread)
        return thread;
    const bool is_sound =
        losses_sound_until(&schedule->losses, (struct time_range){schedule->start, at->time}) == at->time;
    thread = add_thread(schedule, at, phase, is_sound ? schedule->start : at->time);
    thread->waits_from_start = phase == PHASE_BLOCKED;
    return thread;
}

static enum thread_state reason_of(struct schedule *schedule, struct held_stack stack)
{
    if (!stack.is_known)
        return STATE_WAITING_UNKNOWN;
    uint32_t reason = key_map_get(&schedule->reason_of_stack, stack.id.index);
    if (reason == KEY_MAP_ABSENT) {
        reason = wait_reasons_find(&schedule->reasons, schedule->importer,
                                   store_stack(schedule->samples.store, stack.id));
        key_map_set(&schedule->reason_of_stack, stack.id.index, reason);
    }
    return reason;
}

static void queue_lost(struct schedule *schedule, struct scheduled_thread *thread, uint64_t end)
{
    const struct interval lost = {thread->since, end - thread->since, .cpu = UNKNOWN_NUMBER,
                                  .state = STATE_LOST};
    wall_samples_queue(&schedule->samples, &thread->queue, &lost, 0);
}

/* Clock samples that come on time show that a thread ran, whatever another CPU's buffer lost. */
static uint64_t sound_until(const struct schedule *schedule, const struct scheduled_thread *thread,
                            uint64_t end)
{
    if (thread->phase == PHASE_RUNNING && end - thread->since <= 2 * schedule->samples.clock_period)
        return end;
    return losses_sound_until(&schedule->losses, (struct time_range){thread->since, end});
}

/* What ended a blocked interval. */
struct wake_up {
    label_set_id waker;
    bool may_be_exit;
};

static void guess_waker(struct schedule *schedule, const struct scheduled_thread *thread,
                        struct interval *wait)
{
    const struct unexplained_wait unexplained = {
        {wait->start, wait->start + wait->length},
        thread->queue.thread.pid,
        thread->queue.thread.tid,
        wait->state,
        wait->state == STATE_WAITING_LOCK
            ? wait_reasons_find_lock_use(schedule->importer,
                                         store_stack(schedule->samples.store, thread->stack.id))
            : LOCK_USE_UNKNOWN};
    const struct exit_guess guess = wakers_guess_exit(&schedule->wakers, &unexplained);
    schedule->doubtful_waits += guess.is_doubtful ? wait->length : 0;
    if (!guess.exit)
        return;
    wait->labels = wakers_label(&schedule->wakers, guess.exit->tid, guess.exit->comm);
    if (!guess.is_doubtful && guess.exit->parent_pid == unexplained.pid && wait->state != STATE_WAITING_PIPE)
        wait->state = STATE_WAITING_CHILD;
}

static void describe_wait(struct schedule *schedule, const struct scheduled_thread *thread,
                          struct wake_up wake_up, struct interval *wait)
{
    wait->state = reason_of(schedule, thread->stack);
    wait->labels = wake_up.waker;
    if (wake_up.may_be_exit && wakers_have_exit_since(&schedule->wakers, wait->start))
        guess_waker(schedule, thread, wait);
    /* There, the label would say who made the thread. */
    if (wait->state == STATE_WAITING_CPU)
        wait->labels = NO_LABELS;
    schedule->waits_without_stack += thread->stack.is_known ? 0 : wait->length;
    schedule->waits_from_start += thread->waits_from_start ? wait->length : 0;
}

/* Queues the thread's present interval up to `time`. From a loss of records on, its phase is unknown. */
static void cut_interval(struct schedule *schedule, struct scheduled_thread *thread, uint64_t time,
                         struct wake_up wake_up)
{
    if (thread->phase == PHASE_UNKNOWN)
        return;
    const uint64_t end = sound_until(schedule, thread, time);
    struct interval interval = {thread->since, end - thread->since, thread->stack,
                                thread->maker, thread->cpu,         STATE_WAITING_CPU};
    double latency = 0;
    if (thread->phase == PHASE_RUNNING) {
        interval =
            (struct interval){interval.start, interval.length, .cpu = thread->cpu, .state = STATE_RUNNING};
        latency = read_latency_clock(schedule, time) - thread->latency_since;
        latency = MIN(latency, (double)interval.length);
    } else if (thread->phase == PHASE_BLOCKED) {
        describe_wait(schedule, thread, end == time ? wake_up : (struct wake_up){0}, &interval);
    }
    wall_samples_queue(&schedule->samples, &thread->queue, &interval, latency);
    enter_phase(schedule, thread, end == time ? thread->phase : PHASE_UNKNOWN, end);
    thread->maker = NO_LABELS;
}

static void change_phase(struct schedule *schedule, struct scheduled_thread *thread, enum phase phase,
                         uint64_t time, struct wake_up wake_up)
{
    cut_interval(schedule, thread, time, wake_up);
    if (thread->phase == PHASE_UNKNOWN) {
        queue_lost(schedule, thread, time);
        thread->stack = (struct held_stack){0};
    }
    enter_phase(schedule, thread, phase, time);
    thread->waits_from_start = thread->is_woken_early = false;
}

/* The record does not fit the thread's phase, so some record before it is missing. */
static void distrust(struct schedule *schedule, struct scheduled_thread *thread, uint64_t time)
{
    if (sound_until(schedule, thread, time) == time)
        enter_phase(schedule, thread, PHASE_UNKNOWN, thread->since);
}

/* For a record that the thread wrote while it ran. Brings it up to that time. */
static struct scheduled_thread *find_running(struct schedule *schedule, const struct moment *at)
{
    struct scheduled_thread *thread = find_thread(schedule, at, PHASE_RUNNING);
    if (thread->phase != PHASE_RUNNING) {
        distrust(schedule, thread, at->time);
        change_phase(schedule, thread, PHASE_RUNNING, at->time, (struct wake_up){0});
    }
    thread->cpu = at->cpu >= 0 && at->cpu <= INT16_MAX ? (int16_t)at->cpu : thread->cpu;
    return thread;
}

static bool has_just_left(struct schedule *schedule, const struct moment *at)
{
    const struct scheduled_thread *thread = known_thread(schedule, at->tid);
    return thread && thread->phase != PHASE_RUNNING && at->time - thread->since < SWITCH_NANOSECONDS;
}

static void flush_thread(struct schedule *schedule, struct scheduled_thread *thread, uint64_t time)
{
    cut_interval(schedule, thread, time, (struct wake_up){0});
    wall_samples_flush(&schedule->samples, &thread->queue);
}

static void remove_thread(struct schedule *schedule, struct scheduled_thread *thread, uint64_t time)
{
    flush_thread(schedule, thread, time);
    enter_phase(schedule, thread, PHASE_UNKNOWN, time);
    key_map_add(&schedule->thread_counts, (uint32_t)thread->queue.thread.pid, -1);
    *recent_slot(schedule, thread->queue.thread.tid) = NULL;
    g_hash_table_remove(schedule->threads, GINT_TO_POINTER(thread->queue.thread.tid));
}

void schedule_fork(struct schedule *schedule, const struct moment *parent, int32_t pid, int32_t tid)
{
    struct scheduled_thread *namesake = known_thread(schedule, tid);
    if (namesake)
        remove_thread(schedule, namesake, namesake->since);
    const struct moment child = {parent->time, parent->comm, pid, tid, parent->cpu};
    struct scheduled_thread *thread = add_thread(schedule, &child, PHASE_RUNNABLE, parent->time);
    const struct scheduled_thread *maker = known_thread(schedule, parent->tid);
    thread->parent_pid = parent->pid != pid ? parent->pid : maker ? maker->parent_pid : 0;
    thread->maker_tid = parent->tid;
    if (schedule->has_wake_ups)
        thread->maker = wakers_label(&schedule->wakers, parent->tid, parent->comm);
}

static int compare_tids(const void *left, const void *right)
{
    const int32_t left_tid = ((const struct scheduled_thread *)left)->queue.thread.tid;
    const int32_t right_tid = ((const struct scheduled_thread *)right)->queue.thread.tid;
    return (left_tid > right_tid) - (left_tid < right_tid);
}

static GList *list_threads(const struct schedule *schedule)
{
    return g_list_sort(g_hash_table_get_values(schedule->threads), compare_tids);
}

/* A thread that calls exec takes the id of its process, whose first thread has then exited. Its old id gets
 * no exit record. */
static void remove_process(struct schedule *schedule, const struct moment *at)
{
    g_autoptr(GList) threads = list_threads(schedule);
    for (const GList *link = threads; link; link = link->next)
        if (((struct scheduled_thread *)link->data)->queue.thread.pid == at->pid)
            remove_thread(schedule, link->data, at->time);
}

void schedule_rename(struct schedule *schedule, const struct moment *at, bool is_exec)
{
    struct scheduled_thread *thread = known_thread(schedule, at->tid);
    if (!thread && is_exec) {
        remove_process(schedule, at);
        add_thread(schedule, at, PHASE_RUNNING, at->time);
    } else if (thread) {
        /* A thread is usually named just after it starts, and its first moments need no row of their own. */
        if (is_exec || thread->queue.last_sample.is_known)
            flush_thread(schedule, thread, at->time);
        thread->queue.thread.comm = at->comm;
        thread->queue.last_sample.is_known &= !is_exec;
    }
}

void schedule_exit(struct schedule *schedule, const struct moment *at, int32_t parent_pid)
{
    struct scheduled_thread *thread = find_running(schedule, at);
    const bool is_last = key_map_get(&schedule->thread_counts, (uint32_t)at->pid) == 1;
    /* Before Linux 5.7, an exit's record names the process itself as the parent. */
    wakers_add_exit(&schedule->wakers,
                    &(struct thread_exit){at->time, at->comm, at->pid, at->tid,
                                          parent_pid == at->pid ? thread->parent_pid : parent_pid,
                                          thread->maker_tid, .ends_process = is_last});
    remove_thread(schedule, thread, at->time);
}

void schedule_switch_in(struct schedule *schedule, const struct moment *at)
{
    struct scheduled_thread *thread = find_thread(schedule, at, PHASE_BLOCKED);
    if (thread->phase == PHASE_RUNNING)
        distrust(schedule, thread, at->time);
    change_phase(schedule, thread, PHASE_RUNNING, at->time,
                 (struct wake_up){.may_be_exit = schedule->has_wake_ups});
    thread->stack = (struct held_stack){0};
    find_running(schedule, at);
}

void schedule_switch_out(struct schedule *schedule, const struct moment *at, bool is_preempted)
{
    struct scheduled_thread *thread = find_running(schedule, at);
    change_phase(schedule, thread, is_preempted || thread->is_woken_early ? PHASE_RUNNABLE : PHASE_BLOCKED,
                 at->time, (struct wake_up){0});
}

void schedule_clock_sample(struct schedule *schedule, const struct moment *at, struct held_stack stack)
{
    if (has_just_left(schedule, at))
        return;
    struct scheduled_thread *thread = find_running(schedule, at);
    change_phase(schedule, thread, PHASE_RUNNING, at->time, (struct wake_up){0});
    wall_samples_take_clock(&schedule->samples, &thread->queue, stack);
}

void schedule_switch_sample(struct schedule *schedule, const struct moment *at, struct held_stack stack)
{
    if (has_just_left(schedule, at))
        return;
    struct scheduled_thread *thread = find_running(schedule, at);
    thread->stack = stack;
}

void schedule_wake(struct schedule *schedule, const struct moment *at, int32_t woken_tid, bool in_interrupt)
{
    struct scheduled_thread *thread = known_thread(schedule, woken_tid);
    /* Another CPU can wake a thread that is still leaving its own. A wake-up before the switch's sample
     * proves nothing, since it may have kept the thread from an earlier sleep. */
    if (thread && thread->phase == PHASE_RUNNING)
        thread->is_woken_early = thread->stack.is_known;
    if (!thread || thread->phase != PHASE_BLOCKED)
        return;
    const bool has_waker = !in_interrupt && at->tid > 0 && at->tid != woken_tid;
    const struct wake_up wake_up = {has_waker ? wakers_label(&schedule->wakers, at->tid, at->comm)
                                              : NO_LABELS,
                                    .may_be_exit = !in_interrupt && at->tid < 0};
    change_phase(schedule, thread, PHASE_RUNNABLE, at->time, wake_up);
}

void schedule_add_silent(struct schedule *schedule, const struct moment *thread)
{
    add_thread(schedule, thread, PHASE_BLOCKED, schedule->start)->waits_from_start = true;
}

void schedule_flush(struct schedule *schedule, uint64_t time)
{
    g_autoptr(GList) threads = list_threads(schedule);
    for (const GList *link = threads; link; link = link->next)
        flush_thread(schedule, link->data, time);
}

void schedule_follow_store(struct schedule *schedule)
{
    g_autoptr(GList) threads = g_hash_table_get_values(schedule->threads);
    for (const GList *link = threads; link; link = link->next) {
        struct scheduled_thread *thread = link->data;
        wall_samples_move_held(&schedule->samples, &thread->stack);
        wall_samples_move_queue(&schedule->samples, &thread->queue);
    }
    key_map_deinit(&schedule->reason_of_stack);
    schedule->reason_of_stack = (struct key_map){0};
    wall_samples_follow_store(&schedule->samples);
}
