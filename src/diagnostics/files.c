/* The notes on modules whose files are missing, do not fit, or cannot be shown to fit. */
#include "diagnostics/module_note.h"

enum file_fault {
    FILE_SOUND,
    FILE_MISSING,
    FILE_MISMATCHED,
    FILE_REPLACED,
    FILE_DOUBTED,
    FILE_DAMAGED,
    FILE_FAULTS
};

static const struct fault_text fault_texts[FILE_FAULTS] = {
    [FILE_MISSING] =
        {"missing-binary", "have no symbols, as a file is missing",
         "Point --symfs at a copy of the recorded machine's files, or unpack `perf archive` from it "
         "into ~/.debug; for the kernel, give --kallsyms or --vmlinux."},
    [FILE_MISMATCHED] = {"build-id-mismatch",
                         "have no symbols, as a file here is another build than was recorded",
                         "Record again, or point --symfs or --debug-dir at the recorded build."},
    [FILE_REPLACED] =
        {"unverified-binary",
         "have frames without names, as the file that ran is gone and has no recorded build id",
         "Point --symfs at the build that ran, or use `callgrove record`, which keeps a copy. If "
         "the file here is the same build, give --trust-binaries."},
    [FILE_DOUBTED] =
        {"unverified-binary",
         "have names that may be wrong, as a file has no recorded build id to check it by",
         "Point --symfs at the build that ran, or use `callgrove record`, which keeps a copy. If "
         "the file here is the same build, give --trust-binaries."},
    [FILE_DAMAGED] =
        {"damaged-binary", "lack detail, as a file could not be read",
         "Build or copy it again, point --debug-dir at a sound copy, or try another --addr2line."},
};

struct module_state {
    uint64_t leaf_samples;
    bool has_frames;
    enum file_fault fault;
    const char *cause;
};

static enum file_fault fault_of(const struct binary_status *status)
{
    static const enum file_fault of_state[] = {
        [BINARY_USABLE] = FILE_SOUND,        [BINARY_MISSING] = FILE_MISSING,
        [BINARY_UNVERIFIED] = FILE_REPLACED, [BINARY_MISMATCHED] = FILE_MISMATCHED,
        [BINARY_DAMAGED] = FILE_DAMAGED,
    };
    return status->state == BINARY_USABLE && status->doubt ? FILE_DOUBTED : of_state[status->state];
}

/* A module that only calls is asked less, as a full status may download its debug file. */
static void inspect_module(const struct check_input *input, module_id module, struct module_state *state)
{
    const enum code_kind kind = profile_module(input->snapshot->profile, module)->kind;
    struct binary *binary = state->has_frames && kind != CODE_JIT && kind != CODE_JIT_DUMP
                                ? binary_set_get(input->binaries, module)
                                : NULL;
    if (!binary)
        return;
    const struct binary_status status =
        state->leaf_samples ? binary_get_status(binary) : binary_get_code_status(binary);
    state->fault = fault_of(&status);
    state->cause = state->fault == FILE_DOUBTED ? status.doubt : status.problem;
}

static uint64_t blame_leaves(const struct check_input *input, const struct module_state *states,
                             enum file_fault fault, struct module_blame *blames)
{
    uint64_t samples = 0;
    for (uint32_t i = 0; i < input->snapshot->module_count; i++)
        samples += blames[i].samples = states[i].fault == fault ? states[i].leaf_samples : 0;
    return samples;
}

static uint64_t blame_stacks(const struct check_input *input, const struct module_state *states,
                             enum file_fault fault, struct module_blame *blames)
{
    const struct snapshot *snapshot = input->snapshot;
    g_autofree bool *is_marked = g_new(bool, snapshot->frame_count);
    for (uint32_t i = 0; i < snapshot->frame_count; i++) {
        const struct frame *frame = profile_frame(snapshot->profile, (frame_id){i});
        is_marked[i] = !frame->input_levels && states[frame->module.index].fault == fault;
    }
    return module_note_count_stacks(input, is_marked, blames);
}

static void note_fault(const struct check_input *input, const struct module_state *states,
                       enum file_fault fault, struct notes *notes)
{
    g_autofree struct module_blame *blames = g_new0(struct module_blame, input->snapshot->module_count);
    bool has_fault = false;
    for (uint32_t i = 0; i < input->snapshot->module_count; i++) {
        blames[i].cause = states[i].cause;
        has_fault |= states[i].fault == fault;
    }
    if (!has_fault)
        return;
    /* perf lists no id for a file in which no sample ends, so the unverified ones are mostly callers. */
    const bool counts_callers = fault == FILE_REPLACED || fault == FILE_DOUBTED;
    uint64_t samples = counts_callers ? 0 : blame_leaves(input, states, fault, blames);
    if (counts_callers || (fault == FILE_MISMATCHED && !samples))
        samples = blame_stacks(input, states, fault, blames);
    module_note_add(input, notes, &fault_texts[fault], blames, samples);
}

void check_files(const struct check_input *input, struct notes *notes)
{
    const struct snapshot *snapshot = input->snapshot;
    g_autofree struct module_state *states = g_new0(struct module_state, snapshot->module_count);
    for (uint32_t i = 0; i < snapshot->frame_count; i++) {
        const struct frame *frame = profile_frame(snapshot->profile, (frame_id){i});
        if (frame->input_levels)
            continue;
        states[frame->module.index].has_frames = true;
        states[frame->module.index].leaf_samples += input->counts->of_leaf[i].samples;
    }
    for (uint32_t i = 0; i < snapshot->module_count; i++)
        inspect_module(input, (module_id){i}, &states[i]);
    for (enum file_fault fault = FILE_MISSING; fault < FILE_FAULTS; fault++)
        note_fault(input, states, fault, notes);
}
