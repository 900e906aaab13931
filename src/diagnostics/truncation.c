/* The notes on stacks that were cut short, one for each cause. */
#include "diagnostics/check.h"

static const struct {
    const char *kind;
    const char *cause;
    const char *remedy;
    bool names_module; /* the cause ends with the module in which most of these stacks stop */
} texts[TRUNCATION_COUNT] = {
    [TRUNCATION_UNKNOWN] = {"truncated-stacks", "the profile does not say why",
                            "Record it again with deeper stacks.", false},
    [TRUNCATION_CHAIN_LIMIT] = {"truncated-stacks", "they are deeper than the kernel's limit",
                                "Raise it with `sysctl kernel.perf_event_max_stack=N`, and record again.",
                                false},
    [TRUNCATION_BROKEN_CHAIN] = {"truncated-stacks",
                                 "the kernel followed garbage, as some code keeps no frame pointer",
                                 "Build with -fno-omit-frame-pointer, or record with --call-graph dwarf.",
                                 false},
    [TRUNCATION_LOST_CHAIN] = {"truncated-stacks", "their user half was deferred and never came",
                               "Record with larger buffers (perf's -m 1024).", false},
    [TRUNCATION_LBR_FULL] = {"truncated-stacks", "they are deeper than the processor's LBR stack",
                             "Record with --call-graph dwarf, or use frame pointers with -g.", false},
    [TRUNCATION_DUMP_SIZE] =
        {"truncated-stacks", "they are larger than their stack dumps",
         "Record larger dumps with --call-graph dwarf,65528, or use frame pointers with -g.", false},
    [TRUNCATION_SHORT_DUMP] =
        {"truncated-stacks",
         "the kernel could not copy the stack, as in exec, in exit, or while it faults a stack page in",
         "Larger dumps will not help; the kernel's own frames are whole.", false},
    [TRUNCATION_NO_BINARY] = {"truncated-stacks", "unwinding needs the recorded build of",
                              "Point --symfs at a copy of it.", true},
    [TRUNCATION_NO_CFI] = {"truncated-stacks", "there is neither an unwind table nor a frame pointer in",
                           "Build it with -fasynchronous-unwind-tables or -fno-omit-frame-pointer.", true},
    [TRUNCATION_BAD_CFI] = {"truncated-stacks", "no caller is found by the unwind table of",
                            "If it has frame pointers, record with -g.", true},
    [TRUNCATION_OTHER_STACK] = {"truncated-stacks",
                                "their callers are on another stack than the one dumped, as with cgo, Go's "
                                "system stack or sigaltstack, in",
                                "Frame pointers can lead across stacks: record with -g.", true},
    [TRUNCATION_32_BIT] = {"unsupported-unwinding", "the stack dumps of 32-bit programs are not unwound",
                           "Build with -fno-omit-frame-pointer, and record with -g.", false},
    [TRUNCATION_ARCHITECTURE] = {"unsupported-unwinding",
                                 "stack dumps are unwound only for x86-64 and AArch64",
                                 "Build with -fno-omit-frame-pointer, and record with -g.", false},
};

struct cause_count {
    uint64_t samples;
    uint64_t deepest;
    uint64_t *by_module; /* of the last frame that was found; NULL without samples */
};

static void count_causes(const struct snapshot *snapshot, struct cause_count *causes)
{
    for (uint32_t i = 0; i < snapshot->sample_count; i++) {
        const struct sample *sample = store_sample(snapshot->store, i);
        const struct context *context = store_context(snapshot->store, sample->context);
        if (!context->truncation || context->flags & CONTEXT_HISTORY ||
            summary_event(&snapshot->summary, context->event)->is_derived)
            continue;
        const struct sequence *stack = store_stack(snapshot->store, sample->stack);
        const frame_id last = {stack->values[MAX(stack->length, 2) - 2]};
        struct cause_count *cause = &causes[context->truncation];
        if (!cause->by_module)
            cause->by_module = g_new0(uint64_t, snapshot->module_count);
        cause->samples += context_sample_count(context);
        cause->deepest = MAX(cause->deepest, stack->length - 1);
        cause->by_module[profile_frame(snapshot->profile, last)->module.index] +=
            context_sample_count(context);
    }
}

static char *describe_cause(const struct snapshot *snapshot, enum truncation cause,
                            const struct cause_count *count)
{
    if (cause == TRUNCATION_CHAIN_LIMIT)
        return g_strdup_printf("%s of %" G_GUINT64_FORMAT " frames", texts[cause].cause, count->deepest);
    if (!texts[cause].names_module)
        return g_strdup(texts[cause].cause);
    module_id most = {0};
    for (uint32_t i = 0; i < snapshot->module_count; i++)
        most.index = count->by_module[i] > count->by_module[most.index] ? i : most.index;
    return g_strdup_printf("%s %s%s", texts[cause].cause, profile_module(snapshot->profile, most)->name,
                           count->by_module[most.index] < count->samples ? " and others" : "");
}

void check_truncation(const struct check_input *input, struct notes *notes)
{
    if (sample_counts_share(input->counts, input->counts->truncated.samples) < LEAST_NOTED_SHARE)
        return;
    struct cause_count causes[TRUNCATION_COUNT] = {[TRUNCATION_UNKNOWN].samples =
                                                       input->counts->truncated.samples};
    count_causes(input->snapshot, causes);
    enum truncation commonest = TRUNCATION_UNKNOWN;
    for (enum truncation cause = TRUNCATION_UNKNOWN + 1; cause < TRUNCATION_COUNT; cause++)
        causes[TRUNCATION_UNKNOWN].samples -= causes[cause].samples;
    for (enum truncation cause = 0; cause < TRUNCATION_COUNT; cause++)
        commonest = causes[cause].samples > causes[commonest].samples ? cause : commonest;
    for (enum truncation cause = 0; cause < TRUNCATION_COUNT; cause++) {
        const double share = sample_counts_share(input->counts, causes[cause].samples);
        if (cause == commonest || share >= LEAST_NOTED_SHARE) {
            g_autofree char *text = describe_cause(input->snapshot, cause, &causes[cause]);
            notes_add(notes, texts[cause].kind,
                      "%.1f%% of samples have stacks that were cut short, and hang under [truncated]: %s. %s",
                      100 * share, text, texts[cause].remedy);
        }
        g_free(causes[cause].by_module);
    }
}
