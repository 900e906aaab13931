/* The notes on JIT code that has no names, or names that may be wrong. */
#include "binary/jit/jit_code.h"
#include "diagnostics/module_note.h"

static const struct fault_text missing_text = {
    "missing-jit-map", "have frames in JIT code without names",
    "Run the program with --perf-basic-prof (Node.js), -X perf (Python), DOTNET_PerfMapEnabled=1 (.NET) or "
    "-XX:+UnlockDiagnosticVMOptions -XX:+DumpPerfMapAtExit (Java); for a JVM that still runs, `jcmd PID "
    "Compiler.perfmap` writes the map now."};

static const struct fault_text ambiguous_text = {
    "ambiguous-jit-code",
    "have frames at addresses that held several JIT functions in turn, and are named "
    "after the last",
    "A jitdump has the times to tell them apart: run Node.js with --perf-prof, and record with -k mono."};

static const char *cause_of_status(struct binary *binary, struct arena *texts)
{
    const struct binary_status status = binary_get_status(binary);
    return status.problem ? status.problem : arena_printf(texts, "%s does not cover it", status.symbols_from);
}

/* A process that announced a jitdump usually writes no map, so the dump is to blame. */
static void find_causes(const struct check_input *input, struct module_blame *blames, struct arena *texts)
{
    const struct snapshot *snapshot = input->snapshot;
    g_autoptr(GHashTable) dump_of_name = g_hash_table_new(NULL, NULL);
    for (module_id id = {0}; id.index < snapshot->module_count; id.index++) {
        const struct code_source *source = profile_module(snapshot->profile, id);
        if (source->kind == CODE_JIT_DUMP)
            g_hash_table_insert(dump_of_name, (void *)source->name, binary_set_get(input->binaries, id));
    }
    for (module_id id = {0}; id.index < snapshot->module_count; id.index++) {
        if (!blames[id.index].samples)
            continue;
        struct binary *dump = g_hash_table_lookup(dump_of_name, profile_module(snapshot->profile, id)->name);
        blames[id.index].cause = cause_of_status(dump ? dump : binary_set_get(input->binaries, id), texts);
    }
}

static void note_frames(const struct check_input *input, const struct fault_text *text, const bool *is_marked,
                        struct notes *notes)
{
    g_autofree struct module_blame *blames = g_new0(struct module_blame, input->snapshot->module_count);
    const uint64_t samples = module_note_count_stacks(input, is_marked, blames);
    struct arena texts = {0};
    if (samples && text == &missing_text)
        find_causes(input, blames, &texts);
    module_note_add(input, notes, text, blames, samples);
    arena_deinit(&texts);
}

static bool has_jit_code(const struct snapshot *snapshot)
{
    for (module_id id = {0}; id.index < snapshot->module_count; id.index++)
        if (profile_module(snapshot->profile, id)->kind == CODE_JIT)
            return true;
    return false;
}

void check_jit_code(const struct check_input *input, struct notes *notes)
{
    const struct snapshot *snapshot = input->snapshot;
    if (!has_jit_code(snapshot))
        return;
    g_autofree bool *is_unnamed = g_new0(bool, snapshot->frame_count);
    g_autofree bool *is_ambiguous = g_new0(bool, snapshot->frame_count);
    for (uint32_t i = 0; i < snapshot->frame_count; i++) {
        const struct frame *frame = profile_frame(snapshot->profile, (frame_id){i});
        if (frame->input_levels || profile_module(snapshot->profile, frame->module)->kind != CODE_JIT)
            continue;
        struct binary *binary = binary_set_get(input->binaries, frame->module);
        struct symbol symbol;
        is_unnamed[i] = !binary_find_symbol(binary, frame->place, &symbol) || !symbol.linkage_name;
        is_ambiguous[i] = !is_unnamed[i] && binary_jit_name_is_ambiguous(binary, frame->place);
    }
    note_frames(input, &missing_text, is_unnamed, notes);
    note_frames(input, &ambiguous_text, is_ambiguous, notes);
}
