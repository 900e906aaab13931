#include "comparison/unlike_sides.h"

#include "analysis/selection/events.h"
#include "analysis/summary/run_length.h"
#include "profile/thread_history.h"

#include <math.h>

/* Code without a symbol is named by its address, which a new build may give to other code. */
static void note_nameless_code(const struct frame_symbols *symbols, const struct compared_module *modules,
                               struct notes *notes)
{
    g_autofree uint8_t *sides = g_new0(uint8_t, (size_t)tuple_table_count(&symbols->functions) + 1);
    for (frame_id id = {0}; id.index < symbols->frame_count; id.index++) {
        const struct frame *frame = profile_frame(symbols->profile, id);
        const struct code_source *source = profile_module(symbols->profile, frame->module);
        const struct compared_module *module = &modules[frame->module.index];
        if (frame->input_levels || symbols->address_of_frame[id.index].has_symbol ||
            source->kind != CODE_FILE || !source->build_id.size ||
            (!module_is_rebuilt(module) && module->sides != RAN_IN_NEW))
            continue;
        if ((sides[symbols->function_of_frame[id.index].index] |= module->sides) != RAN_IN_BOTH)
            continue;
        notes_add(
            notes, "ambiguous-functions",
            "The two builds of %s have code without symbols, which is matched by its address and may be "
            "other code. Compare builds that are not stripped, or give --debug-dir.",
            source->name);
        return;
    }
}

static void note_missing_callers(const struct snapshot *snapshot, struct notes *notes)
{
    uint8_t sides = 0;
    for (uint32_t i = 0; i < snapshot->sample_count && sides != RAN_IN_BOTH; i++) {
        const struct sample *sample = store_sample(snapshot->store, i);
        if (store_stack(snapshot->store, sample->stack)->length > 1)
            sides |= store_context(snapshot->store, sample->context)->flags & CONTEXT_BASE ? RAN_IN_BASE
                                                                                           : RAN_IN_NEW;
    }
    if (sides && sides != RAN_IN_BOTH && summary_has_samples(&snapshot->summary, SIDE_NEW))
        notes_add(notes, "unlike-stacks",
                  "Only the %s side has call chains, so callers look %s, and only Self can be compared. "
                  "Record both the same way.",
                  sides == RAN_IN_NEW ? "new" : "old", sides == RAN_IN_NEW ? "new" : "gone");
}

static bool compares_waits(const struct summary *summary)
{
    const struct event *event =
        summary->has_default_event ? summary_event(summary, summary->default_event) : NULL;
    return event && g_str_equal(event->name, WALL_TIME_EVENT) && event->totals[SIDE_BASE].samples &&
           event->totals[SIDE_NEW].samples;
}

static void note_missing_kernel(const struct summary *summary, struct notes *notes)
{
    const bool base_skips = side_skips_kernel(summary, SIDE_BASE);
    if (base_skips != side_skips_kernel(summary, SIDE_NEW) && compares_waits(summary))
        notes_add(notes, "unlike-stacks",
                  "Only the %s side sampled the kernel, so only it has the lines of system calls and waits, "
                  "which look %s. Record both as the same user.",
                  base_skips ? "new" : "old", base_skips ? "new" : "gone");
}

/* The run grew or shrank by much, and the processor time did not follow even half of the way. */
static void note_unexplained_length(const struct summary *summary, struct notes *notes)
{
    const double least_nanoseconds = 1e8, least_change = 0.1;
    const struct run_times old = run_times_of(summary, SIDE_BASE), now = run_times_of(summary, SIDE_NEW);
    if (old.lacks_ends || now.lacks_ends || old.busy <= 0 || now.busy <= 0 || compares_waits(summary))
        return;
    const double old_length = old.length / old.count, new_length = now.length / now.count;
    const double change = new_length / old_length - 1;
    const double busy_change = (now.busy / now.count) / (old.busy / old.count) - 1;
    if (fabs(new_length - old_length) >= least_nanoseconds && fabs(change) >= least_change &&
        busy_change / change < 0.5)
        notes_add(notes, "unlike-lengths",
                  "The run's length changed by %+.0f%%, but its sampled processor time by %+.0f%%. The rest "
                  "is in waiting, in how much runs side by side, or in a kernel that is not sampled. The "
                  "events of `record --wall` show those.",
                  100 * change, 100 * busy_change);
}

void unlike_sides_note(const struct frame_symbols *symbols, const struct snapshot *snapshot,
                       const struct compared_module *modules, struct notes *notes)
{
    note_nameless_code(symbols, modules, notes);
    note_missing_callers(snapshot, notes);
    note_missing_kernel(&snapshot->summary, notes);
    note_unexplained_length(&snapshot->summary, notes);
}
