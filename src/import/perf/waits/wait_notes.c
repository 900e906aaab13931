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

void wait_notes_add(const struct recording *recording, const struct schedule *schedule)
{
    double total = 1;
    for (enum thread_state state = 0; state < STATE_COUNT; state++)
        total += (double)schedule->samples.totals[state];
    note_missing_stacks(recording->builder, schedule, total);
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
            "larger "
            "buffers (perf's -m).",
            100 * lost);
}
