/* The notes on modules: files that are missing or do not fit, and code that was built badly for profiling. */
#include "diagnostics/check.h"

#include "base/compare.h"
#include "base/containers/key_map.h"
#include "binary/build_checks.h"

enum { MOST_NAMED_MODULES = 3 };

enum module_fault {
    FAULT_MISSING,
    FAULT_MISMATCHED,
    FAULT_DAMAGED,
    FAULT_NO_DEBUG_INFO,
    FAULT_UNOPTIMIZED,
    FAULT_NO_FRAME_POINTERS,
    FAULT_COUNT,
};

static const struct {
    const char *kind;
    const char *effect;
    const char *remedy;
} fault_texts[FAULT_COUNT] = {
    {"missing-binary", "have no symbols, as a file is missing",
     "Point --symfs at a copy of the recorded machine's files, or unpack `perf archive` from it into "
     "~/.debug; "
     "for the kernel, give --kallsyms or --vmlinux."},
    {"build-id-mismatch", "have no symbols, as a file here is another build than was recorded",
     "Record again, or point --symfs or --debug-dir at the recorded build."},
    {"damaged-binary", "lack detail, as a file could not be read",
     "Build or copy it again, point --debug-dir at a sound copy, or try another --addr2line."},
    {"no-debug-info", "have no source lines or inline frames, for want of debug information",
     "Build with -g, install the debug package, or give --debug-dir or DEBUGINFOD_URLS."},
    {"unoptimized", "are in code built without optimization, whose profile says little about a release build",
     "Build with -O2 -g."},
    {"no-frame-pointers", "have callers that are missing or wrong, as the code has no frame pointers",
     "Build with -fno-omit-frame-pointer, or record with --call-graph dwarf."},
};

struct module_count {
    module_id module;
    uint64_t samples;
    uint64_t faulty[FAULT_COUNT];
    const char *problem;
    struct binary *checked; /* if it is worth checking */
    struct key_map faults_of_symbol;
};

/* Checking a build reads DWARF, so it is kept for modules that could earn a note on their own. */
static void check_files(const struct check_input *input, struct module_count *count)
{
    struct binary *binary = count->samples ? binary_set_get(input->binaries, count->module) : NULL;
    if (!binary)
        return;
    const struct binary_status status = binary_get_status(binary);
    count->problem = status.problem;
    if (status.state != BINARY_USABLE)
        count->faulty[status.state == BINARY_MISSING      ? FAULT_MISSING
                      : status.state == BINARY_MISMATCHED ? FAULT_MISMATCHED
                                                          : FAULT_DAMAGED] = count->samples;
    count->checked = status.state == BINARY_USABLE &&
                             sample_counts_share(input->counts, count->samples) >= LEAST_NOTED_SHARE
                         ? binary
                         : NULL;
}

static unsigned check_place(struct module_count *count, uint64_t place, unsigned wanted)
{
    const uint64_t address = binary_address_of_place(count->checked, place);
    struct symbol symbol;
    const uint64_t start =
        binary_find_symbol(count->checked, address, &symbol) ? symbol.range.start : address;
    const uint64_t key = start << 1 | ((wanted & CODE_FAULT_NO_FRAME_POINTER) != 0);
    uint32_t faults = key_map_get(&count->faults_of_symbol, key);
    if (faults == KEY_MAP_ABSENT)
        key_map_set(&count->faults_of_symbol, key,
                    faults = binary_check_build(count->checked, address, wanted));
    return faults;
}

static void check_leaf(struct module_count *count, uint64_t place, const struct sample_count *leaf,
                       struct build_finding *finding)
{
    const unsigned wanted =
        CODE_FAULT_NO_DEBUG_INFO | CODE_FAULT_UNOPTIMIZED | (leaf->walked ? CODE_FAULT_NO_FRAME_POINTER : 0);
    if (finding->asked != wanted)
        *finding = (struct build_finding){wanted, check_place(count, place, wanted)};
    const unsigned faults = finding->faults;
    count->faulty[FAULT_NO_DEBUG_INFO] += faults & CODE_FAULT_NO_DEBUG_INFO ? leaf->samples : 0;
    count->faulty[FAULT_UNOPTIMIZED] += faults & CODE_FAULT_UNOPTIMIZED ? leaf->samples : 0;
    count->faulty[FAULT_NO_FRAME_POINTERS] += faults & CODE_FAULT_NO_FRAME_POINTER ? leaf->walked : 0;
}

static void inspect_modules(const struct check_input *input, const struct snapshot *snapshot,
                            struct module_count *counts)
{
    const struct sample_count *leaves = input->counts->of_leaf;
    for (uint32_t i = 0; i < snapshot->frame_count; i++) {
        const struct frame *frame = profile_frame(snapshot->profile, (frame_id){i});
        counts[frame->module.index].samples += frame->input_levels ? 0 : leaves[i].samples;
    }
    for (uint32_t i = 0; i < snapshot->module_count; i++) {
        counts[i].module.index = i;
        check_files(input, &counts[i]);
    }
    for (uint32_t i = 0; i < snapshot->frame_count; i++) {
        const struct frame *frame = profile_frame(snapshot->profile, (frame_id){i});
        if (leaves[i].samples && !frame->input_levels && counts[frame->module.index].checked)
            check_leaf(&counts[frame->module.index], frame->place, &leaves[i],
                       &g_array_index(input->build_findings, struct build_finding, i));
    }
    /* Damage to DWARF shows only once it has been read. */
    for (uint32_t i = 0; i < snapshot->module_count; i++) {
        key_map_deinit(&counts[i].faults_of_symbol);
        if (counts[i].checked)
            check_files(input, &counts[i]);
        if (counts[i].faulty[FAULT_DAMAGED])
            counts[i].faulty[FAULT_NO_DEBUG_INFO] = 0;
    }
}

static int compare_by_fault(const void *left, const void *right, void *fault)
{
    const enum module_fault index = *(const enum module_fault *)fault;
    return COMPARE(((const struct module_count *)right)->faulty[index],
                   ((const struct module_count *)left)->faulty[index]);
}

static void note_fault(const struct check_input *input, const struct snapshot *snapshot,
                       struct module_count *counts, enum module_fault fault, struct notes *notes)
{
    g_qsort_with_data(counts, (int)snapshot->module_count, sizeof *counts, compare_by_fault, &fault);
    g_autoptr(GString) culprits = g_string_new(NULL);
    uint64_t samples = 0;
    uint32_t count = 0;
    for (; count < snapshot->module_count && counts[count].faulty[fault]; count++) {
        samples += counts[count].faulty[fault];
        const bool has_cause = fault <= FAULT_DAMAGED && counts[count].problem;
        if (count < MOST_NAMED_MODULES)
            g_string_append_printf(culprits, "%s%s", count ? has_cause ? "; " : ", " : "",
                                   has_cause ? counts[count].problem
                                             : profile_module(snapshot->profile, counts[count].module)->name);
    }
    if (count > MOST_NAMED_MODULES)
        g_string_append_printf(culprits, "; and %u more", count - MOST_NAMED_MODULES);
    if (sample_counts_share(input->counts, samples) >= LEAST_NOTED_SHARE)
        notes_add(notes, fault_texts[fault].kind, "%.1f%% of samples %s: %s. %s",
                  100 * sample_counts_share(input->counts, samples), fault_texts[fault].effect, culprits->str,
                  fault_texts[fault].remedy);
}

void check_modules(const struct check_input *input, struct notes *notes)
{
    const struct snapshot *snapshot = input->snapshot;
    g_array_set_size(input->build_findings, snapshot->frame_count);
    g_autofree struct module_count *counts = g_new0(struct module_count, snapshot->module_count);
    inspect_modules(input, snapshot, counts);
    for (enum module_fault fault = FAULT_MISSING; fault < FAULT_COUNT; fault++)
        note_fault(input, snapshot, counts, fault, notes);
}
