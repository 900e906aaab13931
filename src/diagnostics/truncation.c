/* The note on stacks that were cut short. */
#include "diagnostics/check.h"

void check_truncation(const struct check_input *input, struct notes *notes)
{
    const struct sample_count truncated = input->counts->truncated;
    const double share = sample_counts_share(input->counts, truncated.samples);
    if (share >= LEAST_NOTED_SHARE)
        notes_add(
            notes, "truncated-stacks",
            "%.1f%% of samples have stacks that were cut short, and hang under [truncated]. %s", 100 * share,
            truncated.walked > truncated.samples - truncated.walked
                ? "Raise the limit with `sysctl kernel.perf_event_max_stack=1024`, and record again."
                : "Record larger stack dumps with --call-graph dwarf,65528, or use frame pointers with -g.");
}
