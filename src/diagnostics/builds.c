/* The notes on code that was built badly for profiling. */
#include "base/containers/key_map.h"
#include "binary/build_checks.h"
#include "diagnostics/module_note.h"

static const struct {
    enum code_fault fault;
    struct fault_text text;
} build_faults[] = {
    {CODE_FAULT_NO_DEBUG_INFO,
     {"no-debug-info", "have no source lines or inline frames, for want of debug information",
      "Build with -g, install the debug package, or give --debug-dir or DEBUGINFOD_URLS."}},
    {CODE_FAULT_UNOPTIMIZED,
     {"unoptimized",
      "are in code built without optimization, whose profile says little about a release build",
      "Build with -O2 -g."}},
    {CODE_FAULT_NO_FRAME_POINTER,
     {"no-frame-pointers", "have callers that are missing or wrong, as the code has no frame pointers",
      "Build with -fno-omit-frame-pointer, or record with --call-graph dwarf."}},
};

struct module_count {
    uint64_t samples;
    uint64_t faulty[G_N_ELEMENTS(build_faults)];
    struct binary *binary; /* if it is worth checking */
    struct key_map faults_of_symbol;
};

/* Checking a build reads DWARF, so it is kept for modules that could earn a note on their own. */
static struct binary *binary_to_check(const struct check_input *input, module_id module, uint64_t samples)
{
    if (sample_counts_share(input->counts, samples) < LEAST_NOTED_SHARE)
        return NULL;
    struct binary *binary = binary_set_get(input->binaries, module);
    return binary && binary_get_status(binary).state == BINARY_USABLE ? binary : NULL;
}

static unsigned check_place(struct module_count *count, uint64_t place, unsigned wanted)
{
    const uint64_t address = binary_address_of_place(count->binary, place);
    struct symbol symbol;
    const uint64_t start = binary_find_symbol(count->binary, address, &symbol) ? symbol.range.start : address;
    const uint64_t key = start << 1 | ((wanted & CODE_FAULT_NO_FRAME_POINTER) != 0);
    uint32_t faults = key_map_get(&count->faults_of_symbol, key);
    if (faults == KEY_MAP_ABSENT)
        key_map_set(&count->faults_of_symbol, key,
                    faults = binary_check_build(count->binary, address, wanted));
    return faults;
}

static void check_leaf(struct module_count *count, uint64_t place, const struct sample_count *leaf,
                       struct build_finding *finding)
{
    const unsigned wanted =
        CODE_FAULT_NO_DEBUG_INFO | CODE_FAULT_UNOPTIMIZED | (leaf->walked ? CODE_FAULT_NO_FRAME_POINTER : 0);
    if (finding->asked != wanted)
        *finding = (struct build_finding){wanted, check_place(count, place, wanted)};
    for (size_t i = 0; i < G_N_ELEMENTS(build_faults); i++) {
        const bool is_found = finding->faults & build_faults[i].fault;
        /* Assembly can set up a frame and then use its register for data, which only the stacks show. */
        if (build_faults[i].fault == CODE_FAULT_NO_FRAME_POINTER)
            count->faulty[i] += is_found ? leaf->walked : leaf->strayed;
        else if (is_found)
            count->faulty[i] += leaf->samples;
    }
}

static void inspect_modules(const struct check_input *input, struct module_count *counts)
{
    const struct snapshot *snapshot = input->snapshot;
    const struct sample_count *leaves = input->counts->of_leaf;
    for (uint32_t i = 0; i < snapshot->frame_count; i++) {
        const struct frame *frame = profile_frame(snapshot->profile, (frame_id){i});
        counts[frame->module.index].samples += frame->input_levels ? 0 : leaves[i].samples;
    }
    for (uint32_t i = 0; i < snapshot->module_count; i++)
        counts[i].binary = binary_to_check(input, (module_id){i}, counts[i].samples);
    for (uint32_t i = 0; i < snapshot->frame_count; i++) {
        const struct frame *frame = profile_frame(snapshot->profile, (frame_id){i});
        if (leaves[i].samples && !frame->input_levels && counts[frame->module.index].binary)
            check_leaf(&counts[frame->module.index], frame->place, &leaves[i],
                       &g_array_index(input->build_findings, struct build_finding, i));
    }
    for (uint32_t i = 0; i < snapshot->module_count; i++)
        key_map_deinit(&counts[i].faults_of_symbol);
}

/* Debug information that turned out to be damaged has a note of its own. */
static bool is_damage(const struct module_count *count, size_t index)
{
    return count->faulty[index] && build_faults[index].fault == CODE_FAULT_NO_DEBUG_INFO &&
           binary_get_status(count->binary).state == BINARY_DAMAGED;
}

void check_builds(const struct check_input *input, struct notes *notes)
{
    const uint32_t module_count = input->snapshot->module_count;
    g_array_set_size(input->build_findings, input->snapshot->frame_count);
    g_autofree struct module_count *counts = g_new0(struct module_count, module_count);
    inspect_modules(input, counts);
    for (size_t fault = 0; fault < G_N_ELEMENTS(build_faults); fault++) {
        g_autofree struct module_blame *blames = g_new0(struct module_blame, module_count);
        uint64_t samples = 0;
        for (uint32_t i = 0; i < module_count; i++)
            samples += blames[i].samples = is_damage(&counts[i], fault) ? 0 : counts[i].faulty[fault];
        module_note_add(input, notes, &build_faults[fault].text, blames, samples);
    }
}
