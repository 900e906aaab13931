#include "import/perf/waits/wait_notes.h"

static const double least_share = 0.01;

static void note_missing_stacks(struct builder *builder, const struct schedule *schedule, double total)
{
    const double from_start = (double)schedule->waits_from_start / total;
    const double unrecorded = (double)(schedule->waits_without_stack - schedule->waits_from_start) / total;
    if (unrecorded >= least_share)
        builder_set_fault(
            builder, "no-wait-stacks",
            "%.1f%% of wall-time is in waits that are timed, but whose stacks were not recorded. Use "
            "`callgrove record --wall` as root, or after `sysctl kernel.perf_event_paranoid=1`.",
            100 * (unrecorded + from_start));
    else if (from_start >= least_share)
        builder_set_fault(
            builder, "no-wait-stacks",
            "%.1f%% of wall-time is in waits that began before the recording, and so have no stack. To see "
            "where they are, record from before they begin.",
            100 * from_start);
}

static void note_unsampled_time(const struct recording *recording, const struct wall_samples *samples)
{
    enum { SHORTEST_NOTED_NANOSECONDS = 10 * 1000 * 1000, LEAST_NOTED_PERCENT = 10 };
    const double percent = 100 * (double)samples->unsampled / ((double)samples->totals[STATE_RUNNING] + 1);
    if (!recording->clock || samples->unsampled < SHORTEST_NOTED_NANOSECONDS || percent < LEAST_NOTED_PERCENT)
        return;
    builder_set_fault(
        recording->builder, "unsampled-time",
        "%.0f%% of the running time has no sample, so it is under [running: not sampled] and counts as "
        "compute. %sThreads that run for less than a period need a higher -F.",
        percent,
        recording->clock->excludes_kernel
            ? "To sample the kernel, record as root, or after `sysctl kernel.perf_event_paranoid=1`. "
            : "");
}

static bool has_payloads_of(const struct recording *recording, const char *name)
{
    for (uint32_t i = 0; i < recording->attributes.attributes->len; i++) {
        const struct attribute *attribute = attribute_at(&recording->attributes, i);
        if (attribute->role != ROLE_NONE && attribute->tracepoint && attribute->sample_fields & SAMPLE_RAW &&
            g_str_equal(attribute->tracepoint->name, name))
            return true;
    }
    return false;
}

static void note_missing_wake_ups(const struct recording *recording, const struct wake_ups *wake_ups)
{
    if (wake_ups->is_in_namespace && !has_payloads_of(recording, "sched:sched_switch"))
        builder_set_fault(
            recording->builder, "incomplete-waits",
            "perf ran in a pid namespace, where only sched:sched_switch tells which thread a wake-up is "
            "for. So waits lack their wakers, and the critical path may go astray. Record that event "
            "too, as `callgrove record --wall` does.");
    else if (wake_ups->has_missed)
        builder_set_fault(
            recording->builder, "incomplete-waits",
            "perf ran in a pid namespace, where a wait that began before the recording loses its waker, so "
            "the critical path may go astray. Record from the host, or from the program's start.");
    else if (!has_payloads_of(recording, "sched:sched_waking"))
        builder_set_fault(
            recording->builder, "incomplete-waits",
            "sched:sched_wakeup often happens on the woken thread's CPU, where it names no waker, so the "
            "critical path may go astray. Record sched:sched_waking, as `callgrove record --wall` does.");
}

/* Idle threads would dilute a share of wall-time, though one such wait can decide the whole path. */
static void note_guessed_wakers(struct builder *builder, const struct schedule *schedule)
{
    const double least_share_of_run = 0.05;
    const double doubtful = (double)schedule->doubtful_waits;
    if (doubtful > least_share_of_run * (double)(schedule->latency_time - schedule->start))
        builder_set_fault(
            builder, "guessed-wakers",
            "waits of %.0f ms in all ended after another thread's exit, which may or may not have woken "
            "them. Their wakers are guessed, so the critical path may go astray. Record with -a to be sure.",
            doubtful / 1e6);
}

void wait_notes_add(const struct recording *recording, const struct schedule *schedule,
                    const struct wake_ups *wake_ups)
{
    double total = 1;
    for (enum thread_state state = 0; state < STATE_COUNT; state++)
        total += (double)schedule->samples.totals[state];
    note_missing_stacks(recording->builder, schedule, total);
    note_unsampled_time(recording, &schedule->samples);
    note_guessed_wakers(recording->builder, schedule);
    const double lost = (double)schedule->samples.totals[STATE_LOST] / total;
    if (recording_lacks_cpus(recording))
        builder_set_fault(
            recording->builder, "incomplete-waits",
            "only some CPUs were recorded, so a thread that ran on another counts as waiting. Record "
            "without -C.");
    else if (lost >= least_share || schedule->losses.stretches)
        builder_set_fault(
            recording->builder, "incomplete-waits",
            "records were lost, so it is not known what threads did from then until their next record. That "
            "time is under [lost records] (%.1f%% of wall-time), or left out if no record followed, and the "
            "critical path may go astray there. Record with frame pointers (-g), smaller stack dumps or "
            "larger buffers (perf's -m).",
            100 * lost);
    else if (schedule->has_wake_ups)
        note_missing_wake_ups(recording, wake_ups);
}
