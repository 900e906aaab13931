#include "diagnostics/diagnostics.h"

#include "base/compare.h"
#include "base/containers/bulk.h"
#include "base/containers/key_map.h"
#include "binary/build_checks.h"

enum { MOST_NAMED_MODULES = 3, PREFETCH_DISTANCE = 32 };

static const double least_share = 0.01;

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

struct leaf_count {
    uint32_t samples;
    uint32_t walked; /* of those, by frame pointers */
};

/* What a survey found at a frame, kept from one round to the next. */
struct finding {
    uint8_t asked; /* enum code_fault */
    uint8_t faults;
};

struct diagnostics {
    struct binary_set *binaries;
    struct sample_store *store;
    uint32_t counted;
    GArray *leaves;   /* struct leaf_count, by frame */
    GArray *findings; /* likewise */
    uint64_t samples;
    uint64_t truncated[2]; /* when unwound, and when walked by frame pointers */
};

struct module_count {
    module_id module;
    uint64_t samples;
    uint64_t faulty[FAULT_COUNT];
    const char *problem;
    struct binary *checked; /* if it is worth surveying */
    struct key_map faults_of_symbol;
};

struct diagnostics *diagnostics_new(struct binary_set *binaries)
{
    struct diagnostics *diagnostics = g_new0(struct diagnostics, 1);
    diagnostics->binaries = binaries;
    diagnostics->leaves = g_array_new(FALSE, TRUE, sizeof(struct leaf_count));
    diagnostics->findings = g_array_new(FALSE, TRUE, sizeof(struct finding));
    return diagnostics;
}

void diagnostics_free(struct diagnostics *diagnostics)
{
    g_clear_pointer(&diagnostics->store, sample_store_release);
    g_array_unref(diagnostics->leaves);
    g_array_unref(diagnostics->findings);
    g_free(diagnostics);
}

static void count_stack(struct diagnostics *diagnostics, const struct sequence *stack,
                        struct leaf_count count)
{
    struct leaf_count *leaf = &g_array_index(diagnostics->leaves, struct leaf_count, stack->values[0]);
    leaf->samples += count.samples;
    leaf->walked += count.walked;
    diagnostics->samples += count.samples;
    if (stack->values[stack->length - 1] == TRUNCATED_FRAME.index) {
        diagnostics->truncated[false] += count.samples - count.walked;
        diagnostics->truncated[true] += count.walked;
    }
}

static void count_samples(struct diagnostics *diagnostics, const struct snapshot *snapshot)
{
    if (diagnostics->store != snapshot->store) {
        g_clear_pointer(&diagnostics->store, sample_store_release);
        *diagnostics =
            (struct diagnostics){diagnostics->binaries, sample_store_retain(snapshot->store),
                                 .leaves = g_array_set_size(diagnostics->leaves, 0), diagnostics->findings};
    }
    g_array_set_size(diagnostics->leaves, snapshot->frame_count);
    g_array_set_size(diagnostics->findings, snapshot->frame_count);
    /* First by stack, so that each is then read once and in order. */
    struct leaf_count *of_stack = BULK_NEW(struct leaf_count, snapshot->stack_count);
    for (; diagnostics->counted < snapshot->sample_count; diagnostics->counted++) {
        if (diagnostics->counted + PREFETCH_DISTANCE < snapshot->sample_count)
            prefetch(&of_stack[store_sample(diagnostics->store, diagnostics->counted + PREFETCH_DISTANCE)
                                   ->stack.index]);
        const struct sample *sample = store_sample(diagnostics->store, diagnostics->counted);
        const uint16_t flags = store_context(diagnostics->store, sample->context)->flags;
        of_stack[sample->stack.index].samples += !(flags & CONTEXT_HISTORY);
        of_stack[sample->stack.index].walked +=
            (flags & (CONTEXT_HISTORY | CONTEXT_FRAME_POINTERS)) == CONTEXT_FRAME_POINTERS;
    }
    for (stack_id id = {0}; id.index < snapshot->stack_count; id.index++) {
        if (of_stack[id.index].samples) {
            prefetch_ahead(store_stack(diagnostics->store, id), 2);
            count_stack(diagnostics, store_stack(diagnostics->store, id), of_stack[id.index]);
        }
    }
    bulk_free(of_stack);
}

static double share_of(const struct diagnostics *diagnostics, uint64_t samples)
{
    return diagnostics->samples ? (double)samples / (double)diagnostics->samples : 0;
}

/* Surveying reads DWARF, so it is kept for modules that could earn a note on their own. */
static void check_files(const struct diagnostics *diagnostics, struct module_count *count)
{
    struct binary *binary = count->samples ? binary_set_get(diagnostics->binaries, count->module) : NULL;
    if (!binary)
        return;
    const struct binary_status status = binary_get_status(binary);
    count->problem = status.problem;
    if (status.state != BINARY_USABLE)
        count->faulty[status.state == BINARY_MISSING      ? FAULT_MISSING
                      : status.state == BINARY_MISMATCHED ? FAULT_MISMATCHED
                                                          : FAULT_DAMAGED] = count->samples;
    count->checked =
        status.state == BINARY_USABLE && share_of(diagnostics, count->samples) >= least_share ? binary : NULL;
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

static void check_leaf(struct module_count *count, uint64_t place, const struct leaf_count *leaf,
                       struct finding *finding)
{
    const unsigned wanted =
        CODE_FAULT_NO_DEBUG_INFO | CODE_FAULT_UNOPTIMIZED | (leaf->walked ? CODE_FAULT_NO_FRAME_POINTER : 0);
    if (finding->asked != wanted)
        *finding = (struct finding){wanted, check_place(count, place, wanted)};
    const unsigned faults = finding->faults;
    count->faulty[FAULT_NO_DEBUG_INFO] += faults & CODE_FAULT_NO_DEBUG_INFO ? leaf->samples : 0;
    count->faulty[FAULT_UNOPTIMIZED] += faults & CODE_FAULT_UNOPTIMIZED ? leaf->samples : 0;
    count->faulty[FAULT_NO_FRAME_POINTERS] += faults & CODE_FAULT_NO_FRAME_POINTER ? leaf->walked : 0;
}

static void inspect_modules(const struct diagnostics *diagnostics, const struct snapshot *snapshot,
                            struct module_count *counts)
{
    const struct leaf_count *leaves = (const struct leaf_count *)diagnostics->leaves->data;
    for (uint32_t i = 0; i < snapshot->frame_count; i++) {
        const struct frame *frame = profile_frame(snapshot->profile, (frame_id){i});
        counts[frame->module.index].samples += frame->input_levels ? 0 : leaves[i].samples;
    }
    for (uint32_t i = 0; i < snapshot->module_count; i++) {
        counts[i].module.index = i;
        check_files(diagnostics, &counts[i]);
    }
    for (uint32_t i = 0; i < snapshot->frame_count; i++) {
        const struct frame *frame = profile_frame(snapshot->profile, (frame_id){i});
        if (leaves[i].samples && !frame->input_levels && counts[frame->module.index].checked)
            check_leaf(&counts[frame->module.index], frame->place, &leaves[i],
                       &g_array_index(diagnostics->findings, struct finding, i));
    }
    /* Damage to DWARF shows only once it has been read. */
    for (uint32_t i = 0; i < snapshot->module_count; i++) {
        key_map_deinit(&counts[i].faults_of_symbol);
        if (counts[i].checked)
            check_files(diagnostics, &counts[i]);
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

static void note_fault(const struct diagnostics *diagnostics, const struct snapshot *snapshot,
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
    if (share_of(diagnostics, samples) >= least_share)
        notes_add(notes, fault_texts[fault].kind, "%.1f%% of samples %s: %s. %s",
                  100 * share_of(diagnostics, samples), fault_texts[fault].effect, culprits->str,
                  fault_texts[fault].remedy);
}

static void note_truncation(const struct diagnostics *diagnostics, struct notes *notes)
{
    const double share = share_of(diagnostics, diagnostics->truncated[false] + diagnostics->truncated[true]);
    if (share >= least_share)
        notes_add(
            notes, "truncated-stacks",
            "%.1f%% of samples have stacks that were cut short, and hang under [truncated]. %s", 100 * share,
            diagnostics->truncated[true] > diagnostics->truncated[false]
                ? "Raise the limit with `sysctl kernel.perf_event_max_stack=1024`, and record again."
                : "Record larger stack dumps with --call-graph dwarf,65528, or use frame pointers with -g.");
}

struct notes *diagnostics_check(struct diagnostics *diagnostics, const struct snapshot *snapshot)
{
    struct notes *notes = notes_new();
    const struct summary *summary = &snapshot->summary;
    for (guint i = 0; i < summary->faults->len; i++) {
        const struct remark *fault = &g_array_index(summary->faults, struct remark, i);
        notes_add(notes, fault->label, "%s: %s", summary_input(summary, fault->input)->name, fault->text);
    }
    count_samples(diagnostics, snapshot);
    note_truncation(diagnostics, notes);
    g_autofree struct module_count *counts = g_new0(struct module_count, snapshot->module_count);
    inspect_modules(diagnostics, snapshot, counts);
    for (enum module_fault fault = FAULT_MISSING; fault < FAULT_COUNT; fault++)
        note_fault(diagnostics, snapshot, counts, fault, notes);
    return notes;
}
