#include "import/perf/waits/waits.h"

#include "import/perf/waits/critical_path.h"
#include "import/perf/waits/schedule.h"
#include "import/perf/waits/wait_notes.h"

enum {
    LIVE_STEP_NANOSECONDS = 250 * 1000 * 1000,
    LIVE_DELAY_NANOSECONDS = 1000 * 1000 * 1000, /* perf has passed on a record by then */
    LIVE_STEPS_PER_NOTE = 8,
    SAMPLES_PER_CHECKPOINT = 1 << 17,
};

struct waits {
    struct schedule schedule;
    struct critical_path path;
    uint64_t time; /* the latest so far */
    uint64_t next_live_step;
    uint64_t live_steps;
    bool follows_children; /* not under `perf record --no-inherit` */
    struct wake_ups wake_ups;
};

void waits_begin(struct recording *recording)
{
    struct waits *waits = recording->waits = g_new0(struct waits, 1);
    struct schedule *schedule = &waits->schedule;
    schedule_init(schedule, recording->importer);
    for (uint32_t i = 0; i < recording->attributes.attributes->len; i++) {
        const struct attribute *attribute = attribute_at(&recording->attributes, i);
        waits->follows_children |= attribute->is_inherited;
        schedule->has_wake_ups |= attribute->role == ROLE_WAKE_UP;
        schedule->samples.clock_is_partial |=
            attribute->role == ROLE_CLOCK && (attribute->excludes_kernel || attribute->excludes_user);
    }
    if (schedule->has_wake_ups)
        waits->path.event =
            builder_declare_derived_event(recording->builder, CRITICAL_PATH_EVENT, "nanoseconds");
    waits->path.first_sample = recording->builder->store->samples.count;
    if (recording->prefers_wall_time)
        builder_set_default_event(recording->builder, schedule->samples.wall_time);
}

void waits_free(struct waits *waits)
{
    schedule_deinit(&waits->schedule);
    wake_ups_deinit(&waits->wake_ups);
    g_free(waits);
}

void waits_preview(struct recording *recording, const struct attribute *attribute,
                   const struct record *record, uint64_t time)
{
    const int32_t cpu = record->type == RECORD_SAMPLE ? sample_cpu(attribute, &record->body)
                                                      : trailer_read(attribute, &record->body).cpu;
    losses_preview(&recording->waits->schedule.losses, cpu, time, record->type == RECORD_LOST);
}

static void add_if_silent(struct recording *recording, const struct thread *thread)
{
    struct waits *waits = recording->waits;
    if (thread && thread->tid > 0 && thread->comm && !thread->exit_number &&
        !schedule_has_thread(&waits->schedule, thread->tid) && recording_has_thread(recording, thread->tid) &&
        !recording_lacks_cpus(recording))
        schedule_add_silent(
            &waits->schedule,
            &(struct moment){waits->time, thread->comm, thread->process->pid, thread->tid, UNKNOWN_NUMBER});
}

static void add_silent_threads(struct recording *recording)
{
    GHashTableIter threads;
    void *thread;
    for (g_hash_table_iter_init(&threads, recording->tasks.threads);
         g_hash_table_iter_next(&threads, NULL, &thread);)
        add_if_silent(recording, thread);
}

static void flush(struct recording *recording)
{
    struct waits *waits = recording->waits;
    add_silent_threads(recording);
    schedule_flush(&waits->schedule, waits->time);
    if (waits->schedule.has_wake_ups)
        critical_path_extend(&waits->path, &waits->schedule.samples);
}

G_GNUC_NO_INLINE static void follow_store(struct waits *waits)
{
    if (waits->schedule.has_wake_ups)
        critical_path_extend(&waits->path, &waits->schedule.samples);
    schedule_follow_store(&waits->schedule);
}

/* Returns the time, or the latest one so far if that is later. */
static uint64_t reach_time(struct recording *recording, uint64_t time)
{
    struct waits *waits = recording->waits;
    if (G_UNLIKELY(waits->schedule.samples.store != recording->builder->store))
        follow_store(waits);
    if (G_UNLIKELY(!waits->time))
        waits->schedule.start = waits->path.start =
            recording->first_time ? MIN(recording->first_time, time) : time;
    waits->time = MAX(waits->time, time);
    return waits->time;
}

/* False for the idle thread, and for one that has exited but is still switched out one last time. */
static bool locate(struct recording *recording, struct moment *at)
{
    if (at->tid <= 0)
        return false;
    const struct thread *thread = tasks_find(&recording->tasks, at->pid, at->tid);
    at->comm = thread->comm;
    return !thread->exit_number;
}

static void take_wake_up(struct recording *recording, const struct attribute *attribute,
                         const struct moment *at, struct cursor payload)
{
    struct waits *waits = recording->waits;
    struct woken_thread woken;
    if (!wake_ups_read(&waits->wake_ups, attribute->tracepoint, payload, &woken))
        return;
    /* A thread that has waited since before the recording has no record yet. */
    add_if_silent(recording, g_hash_table_lookup(recording->tasks.threads, GINT_TO_POINTER(woken.tid)));
    schedule_wake(&waits->schedule, at, woken.tid, woken.by_interrupt);
}

/* An event that was recorded without call chains still has the kernel's function that switches. */
static bool shows_caller(const struct recording *recording, const struct attribute *attribute, stack_id stack)
{
    return store_stack(recording->builder->store, stack)->length > 1 &&
           attribute->sample_fields & (SAMPLE_CALLCHAIN | SAMPLE_STACK_USER | SAMPLE_BRANCH_STACK);
}

void waits_take_sample(struct recording *recording, const struct attribute *attribute,
                       const struct raw_sample *raw, uint64_t time, stack_id stack,
                       enum truncation truncation)
{
    if (!time)
        return;
    struct schedule *schedule = &recording->waits->schedule;
    struct moment at = {reach_time(recording, time), NULL, raw->pid, raw->tid, raw->cpu};
    const bool is_alive = locate(recording, &at);
    const struct held_stack held = {stack, true, truncation};
    if (attribute->tracepoint && attribute->role != ROLE_NONE)
        wake_ups_learn_thread(&recording->waits->wake_ups, attribute->tracepoint, raw);
    if (attribute->role == ROLE_WAKE_UP) {
        take_wake_up(recording, attribute, &at, raw->payload);
    } else if (attribute->role == ROLE_SWITCH && is_alive && shows_caller(recording, attribute, stack)) {
        schedule_switch_sample(schedule, &at, held);
    } else if (attribute->role == ROLE_CLOCK && is_alive) {
        schedule->samples.clock_period = attribute_clock_period(attribute, raw->period);
        schedule_clock_sample(schedule, &at, held);
    }
}

static void take_switch(struct recording *recording, const struct record *record, struct moment *at)
{
    recording->waits->follows_children |= record->type == RECORD_SWITCH_CPU_WIDE;
    if (!locate(recording, at))
        return;
    if (record->misc & MISC_SWITCH_OUT)
        schedule_switch_out(&recording->waits->schedule, at, record->misc & MISC_SWITCH_PREEMPTED);
    else
        schedule_switch_in(&recording->waits->schedule, at);
}

static void take_task(struct recording *recording, const struct record *record, struct moment *at)
{
    struct cursor body = record->body;
    const int32_t pid = (int32_t)cursor_u32(&body);
    const int32_t parent_pid = (int32_t)cursor_u32(&body);
    const int32_t tid = (int32_t)cursor_u32(&body);
    const int32_t parent_tid = (int32_t)cursor_u32(&body);
    const bool is_fork = record->type == RECORD_FORK;
    if (body.failed || tid <= 0 ||
        (is_fork && !recording->waits->follows_children && !recording->is_machine_wide))
        return;
    at->pid = is_fork ? parent_pid : pid;
    at->tid = is_fork ? parent_tid : tid;
    const bool is_alive = locate(recording, at);
    if (is_fork)
        schedule_fork(&recording->waits->schedule, at, pid, tid);
    else if (is_alive)
        schedule_exit(&recording->waits->schedule, at, parent_pid);
}

/* perf starts to record a command when that calls exec. */
static void take_name(struct recording *recording, const struct record *record, struct moment *at)
{
    struct waits *waits = recording->waits;
    struct cursor body = record->body;
    at->pid = (int32_t)cursor_u32(&body);
    at->tid = (int32_t)cursor_u32(&body);
    if (body.failed || at->tid <= 0)
        return;
    const char *old_name = tasks_find(&recording->tasks, at->pid, at->tid)->comm;
    at->comm = string_pool_add(&recording->builder->profile.strings, cursor_string(&body));
    const bool is_exec = record->misc & MISC_COMM_EXEC;
    if (is_exec && !waits->path.main_tid &&
        (at->time == waits->schedule.start || g_strcmp0(old_name, "perf-exec") == 0))
        waits->path.main_tid = at->tid;
    schedule_rename(&waits->schedule, at, is_exec);
}

void waits_take_record(struct recording *recording, const struct record *record, uint64_t time)
{
    const struct attribute *attribute = attribute_of_record(&recording->attributes, false, &record->body);
    if (!time || !attribute)
        return;
    const struct trailer trailer = trailer_read(attribute, &record->body);
    struct moment at = {reach_time(recording, time), NULL, trailer.pid, trailer.tid, trailer.cpu};
    if (record->type == RECORD_SWITCH || record->type == RECORD_SWITCH_CPU_WIDE)
        take_switch(recording, record, &at);
    else if (record->type == RECORD_FORK || record->type == RECORD_EXIT)
        take_task(recording, record, &at);
    else if (record->type == RECORD_COMM)
        take_name(recording, record, &at);
}

static bool report_failure(struct waits *waits, GError **error)
{
    if (waits->schedule.samples.error && error)
        *error = g_error_copy(waits->schedule.samples.error);
    return !waits->schedule.samples.error;
}

static void take_live_step(struct recording *recording)
{
    struct waits *waits = recording->waits;
    waits->next_live_step = reach_time(recording, waits->time) + LIVE_STEP_NANOSECONDS;
    flush(recording);
    if (++waits->live_steps % LIVE_STEPS_PER_NOTE == 0)
        wait_notes_add(recording, &waits->schedule, &waits->wake_ups);
}

bool waits_settle(struct recording *recording, GError **error)
{
    struct waits *waits = recording->waits;
    if (G_UNLIKELY(recording->importer->is_live) && waits->time > waits->next_live_step)
        take_live_step(recording);
    if (G_UNLIKELY(waits->schedule.samples.error))
        return report_failure(waits, error);
    const uint32_t due = MIN(recording->builder->store->samples.count / 4 + 4096, SAMPLES_PER_CHECKPOINT);
    return recording->builder->samples_since_checkpoint < due ||
           builder_checkpoint(recording->builder, error);
}

bool waits_pass_idle_time(struct recording *recording, GError **error)
{
    if (attribute_at(&recording->attributes, 0)->has_monotonic_times)
        reach_time(recording, (uint64_t)g_get_monotonic_time() * 1000 - LIVE_DELAY_NANOSECONDS);
    if (recording->waits->time)
        take_live_step(recording);
    return report_failure(recording->waits, error);
}

bool waits_finish(struct recording *recording, GError **error)
{
    struct waits *waits = recording->waits;
    const uint64_t end =
        MAX(waits->time, recording->last_time < TIME_OF_OFF_CPU_SUMS ? recording->last_time : 0);
    if (!end)
        return true;
    reach_time(recording, end);
    flush(recording);
    wait_notes_add(recording, &waits->schedule, &waits->wake_ups);
    return report_failure(waits, error);
}
