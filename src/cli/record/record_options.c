#include "cli/record/record_options.h"

#include "cli/options.h"

void record_options_init(struct record_options *record)
{
    *record = (struct record_options){.arguments = g_ptr_array_new_with_free_func(g_free)};
}

void record_options_deinit(struct record_options *record)
{
    g_ptr_array_unref(record->arguments);
}

/* For the option of perf record that has the same name. The field, if any, notes that it was given. */
static OPTION_HANDLER(pass_to_perf)
{
    const bool is_frame_pointers = g_str_equal(spec->name, "frame-pointers");
    g_ptr_array_add(options->record.arguments,
                    is_frame_pointers
                        ? g_strdup("-g")
                        : g_strdup_printf("--%s%s%s", spec->name, value ? "=" : "", value ? value : ""));
    return !spec->field || option_set_true(options, spec, value, error);
}

const struct option_spec record_option_specs[] = {
    {"event", 'e', OPTIONS_RECORD, "EVENT", "what to sample; default cycles, else cpu-clock", pass_to_perf,
     0},
    {"freq", 'F', OPTIONS_RECORD, "HERTZ", "samples a second; default 999", pass_to_perf,
     OPTION_FIELD(record.has_frequency)},
    {"call-graph", 0, OPTIONS_RECORD, "METHOD", "fp, dwarf[,SIZE] or lbr; default dwarf,16384", pass_to_perf,
     OPTION_FIELD(record.has_call_graph)},
    {"frame-pointers", 'g', OPTIONS_RECORD, NULL, "the same as --call-graph fp", pass_to_perf,
     OPTION_FIELD(record.has_call_graph)},
    {"all-cpus", 'a', OPTIONS_RECORD, NULL, "record the whole machine", pass_to_perf,
     OPTION_FIELD(record.all_cpus)},
    {"pid", 'p', OPTIONS_RECORD, "PID", "record a running process", option_set_text,
     OPTION_FIELD(record.pid)},
    {"output", 'o', OPTIONS_RECORD_ONLY, "FILE", "where record writes; default perf.data", option_set_text,
     OPTION_FIELD(record.output)},
    {0},
};
