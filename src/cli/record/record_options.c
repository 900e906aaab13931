#include "cli/record/record_options.h"

#include "cli/options.h"
#include "cli/record/process_tree.h"

enum { MEBIBYTE = 1 << 20, DEFAULT_KEEP_MEBIBYTES = 2048, LONGEST_DURATION = 1000000000 };

void record_options_init(struct record_options *record)
{
    *record = (struct record_options){.events = g_ptr_array_new(),
                                      .pids = g_array_new(FALSE, FALSE, sizeof(pid_t)),
                                      .perf_options = g_ptr_array_new(),
                                      .keep_size = (uint64_t)DEFAULT_KEEP_MEBIBYTES * MEBIBYTE};
}

void record_options_deinit(struct record_options *record)
{
    g_ptr_array_unref(record->events);
    g_array_unref(record->pids);
    g_ptr_array_unref(record->perf_options);
}

bool record_options_pass(const struct record_options *record, char letter, const char *name)
{
    for (guint i = 0; i < record->perf_options->len; i++) {
        const char *word = g_ptr_array_index(record->perf_options, i);
        if (word[0] == '-' && (word[1] == '-' ? g_str_has_prefix(word + 2, name) : word[1] == letter))
            return true;
    }
    return false;
}

static OPTION_HANDLER(use_frame_pointers)
{
    options->record.call_graph = "fp";
    return true;
}

static OPTION_HANDLER(add_pids)
{
    g_auto(GStrv) words = g_strsplit_set(value, ", \n", -1);
    bool has_pid = false;
    for (char **word = words; *word; word++) {
        guint64 pid = 0;
        if (**word && !g_ascii_string_to_unsigned(*word, 10, 1, INT32_MAX, &pid, NULL))
            return error_set_usage(error, "--pid: '%s' is not a process id", *word);
        if (pid && !pids_contain(options->record.pids, (pid_t)pid))
            g_array_append_vals(options->record.pids, &(pid_t){(pid_t)pid}, 1);
        has_pid |= pid != 0;
    }
    return has_pid || error_set_usage(error, "--pid needs a process id");
}

static OPTION_HANDLER(set_duration)
{
    char *end;
    const double seconds = g_ascii_strtod(value, &end);
    options->record.duration = seconds;
    return (!*end && seconds > 0 && seconds < LONGEST_DURATION) ||
           error_set_usage(error, "--duration takes a number of seconds, such as 10 or 0.5");
}

static OPTION_HANDLER(set_keep_size)
{
    guint64 mebibytes;
    if (!g_ascii_string_to_unsigned(value, 10, 0, UINT32_MAX, &mebibytes, NULL))
        return error_set_usage(error, "--keep-size takes a whole number of MiB");
    options->record.keep_size = mebibytes * MEBIBYTE;
    return true;
}

const struct option_spec record_option_specs[] = {
    {"event", 'e', OPTIONS_RECORD, "EVENT", "what to sample; default cycles, else cpu-clock",
     option_append_text, OPTION_FIELD(record.events)},
    {"wall", 0, OPTIONS_RECORD, NULL, "also record waits and wake-ups", option_set_true,
     OPTION_FIELD(record.wall)},
    {"freq", 'F', OPTIONS_RECORD, "HERTZ", "samples a second; default 999", option_set_text,
     OPTION_FIELD(record.frequency)},
    {"call-graph", 0, OPTIONS_RECORD, "METHOD", "fp, dwarf[,SIZE] or lbr; default dwarf,16384",
     option_set_text, OPTION_FIELD(record.call_graph)},
    {"frame-pointers", 'g', OPTIONS_RECORD, NULL, "the same as --call-graph fp", use_frame_pointers, 0},
    {"all-cpus", 'a', OPTIONS_RECORD, NULL, "record the whole machine", option_set_true,
     OPTION_FIELD(record.all_cpus)},
    {"pid", 'p', OPTIONS_RECORD, "PID,...", "record running processes and their children", add_pids, 0},
    {"duration", 0, OPTIONS_RECORD, "SECONDS", "stop recording after this long", set_duration, 0},
    {"perf-option", 0, OPTIONS_RECORD, "WORD", "one more word for perf record", option_append_text,
     OPTION_FIELD(record.perf_options)},
    {"output", 'o', OPTIONS_RECORD_ONLY, "FILE", "where record writes: perf.data, or a NAME.grove",
     option_set_text, OPTION_FIELD(record.output)},
    {"exit-status", 0, OPTIONS_RECORD_ONLY, NULL, "exit as the command did", option_set_true,
     OPTION_FIELD(record.exits_as_command)},
    {"keep-size", 0, OPTIONS_RECORD_ONLY, "MIB", "the room for copies of recorded files; default 2048",
     set_keep_size, 0},
    {0},
};
