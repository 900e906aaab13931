#include "cli/options.h"

#include "base/threads/thread.h"
#include "cli/call_graph_option.h"

#include <string.h>

/* For a flag that perf needs and that asks for what is done anyway. */
static OPTION_HANDLER(accept_habit)
{
    return true;
}

static OPTION_HANDLER(set_path)
{
    if (!g_file_test(value, G_FILE_TEST_EXISTS))
        return error_set(error, "--%s: %s: No such file or directory", spec->name, value);
    return option_set_text(options, spec, value, error);
}

static bool check_directory(const struct option_spec *spec, const char *path, GError **error)
{
    return g_file_test(path, G_FILE_TEST_IS_DIR) ||
           error_set(error, "--%s: %s is not a directory", spec->name, path);
}

static OPTION_HANDLER(set_directory)
{
    return check_directory(spec, value, error) && option_set_text(options, spec, value, error);
}

static OPTION_HANDLER(append_directory)
{
    return check_directory(spec, value, error) && option_append_text(options, spec, value, error);
}

static OPTION_HANDLER(add_source_map)
{
    return strchr(value, '=') ? option_append_text(options, spec, value, error)
                              : error_set_usage(error, "--source-map takes OLD=NEW");
}

static OPTION_HANDLER(set_back_end)
{
    g_autofree char *program = g_find_program_in_path(value);
    if (!program && !g_str_equal(value, "libdw") && !g_str_equal(value, "libbfd"))
        return error_set(error, "--addr2line: %s is not libdw, libbfd or a program that can be run", value);
    return option_set_text(options, spec, value, error);
}

static OPTION_HANDLER(set_jobs)
{
    guint64 jobs;
    if (!g_ascii_string_to_unsigned(value, 10, 1, MOST_THREADS, &jobs, NULL))
        return error_set_usage(error, "--jobs takes a number from 1 to %d", MOST_THREADS);
    thread_set_jobs((unsigned)jobs);
    return true;
}

static OPTION_HANDLER(set_view)
{
    return view_parse(value, &options->query.shape.view, error);
}

static OPTION_HANDLER(set_call_graph)
{
    return call_graph_option_apply(options, value, error);
}

static OPTION_HANDLER(set_branch_history)
{
    return call_graph_option_apply(options, "branch", error);
}

static OPTION_HANDLER(set_caller_order)
{
    return call_graph_option_apply(options, "caller", error);
}

static OPTION_HANDLER(add_further_event)
{
    return scope_add_further_event(&options->query.scope, value, error);
}

static OPTION_HANDLER(set_sort)
{
    return sort_keys_parse(value, &options->query.scope.sort, error);
}

static OPTION_HANDLER(set_percent_limit)
{
    options->limits_rows = true;
    return percent_parse(value, &options->query.percent_limit) ||
           error_set_usage(error, "--percent-limit takes a number from 0 to 100");
}

static OPTION_HANDLER(set_base)
{
    options->dropped_base =
        options->base && !g_str_equal(options->base, value) ? options->base : options->dropped_base;
    options->base = value;
    return true;
}

static OPTION_HANDLER(start_new_runs)
{
    if (options->query.scope.compares_runs)
        return error_set_usage(error, "--vs can be given only once");
    options->query.scope.compares_runs = true;
    options->first_new = options->operands->len;
    return true;
}

static OPTION_HANDLER(set_gate)
{
    char *end;
    options->has_gate = true;
    options->gate_percent = g_ascii_strtod(value, &end);
    return (end > value && g_str_equal(end + (*end == '%'), "") && options->gate_percent >= 0) ||
           error_set_usage(error, "--fail-above takes a percentage, such as 10");
}

static OPTION_HANDLER(set_short_names)
{
    options->short_names = g_str_has_prefix(spec->name, "no-") ? CHOICE_OFF : CHOICE_ON;
    return true;
}

static OPTION_HANDLER(set_syntax)
{
    if (!g_str_equal(value, "att") && !g_str_equal(value, "intel"))
        return error_set_usage(error, "--disassembler-style takes att or intel");
    options->code.syntax = g_str_equal(value, "intel") ? SYNTAX_INTEL : SYNTAX_ATT;
    return true;
}

static OPTION_HANDLER(add_filter)
{
    struct filter *filter = filter_parse(spec->name, value, error);
    if (!filter) {
        g_prefix_error(error, "--");
        return false;
    }
    g_ptr_array_add(options->filters, filter);
    if (filter_kind_replaces(filter->kind))
        scope_remove_filters(&options->query.scope, filter->kind);
    return scope_add_filter(&options->query.scope, filter) ||
           error_set_usage(error, "at most %d filters can be given", MAX_FILTERS);
}

/* No shell expands a `~` in the config file, or after a comma. */
static OPTION_HANDLER(add_folder_filter)
{
    g_auto(GStrv) folders = g_strsplit(value, ",", -1);
    g_autoptr(GString) list = g_string_new(NULL);
    for (char **folder = folders; *folder; folder++) {
        const bool is_at_home = g_str_has_prefix(g_strstrip(*folder), "~/");
        g_string_append_printf(list, "%s%s%s", list->len ? "," : "", is_at_home ? g_get_home_dir() : "",
                               *folder + is_at_home);
    }
    return add_filter(options, spec, list->str, error);
}

const struct option_spec common_option_specs[] = {
    {"input", 'i', OPTIONS_INPUT, "FILE", "the same as naming FILE", option_append_text,
     OPTION_FIELD(inputs)},
    {"force", 'f', OPTIONS_HABIT, NULL, "as in perf: read a file whoever owns it (always so)", accept_habit,
     0},
    {"event", 'e', OPTIONS_EVENT, "NAME|INDEX", "the event to show", option_set_text,
     OPTION_FIELD(query.scope.event_name)},
    {"also", 0, OPTIONS_ALSO, "EVENT", "a column for another event, or for `all`", add_further_event, 0},
    {"base", 0, OPTIONS_BASE, "FILE", "compare with FILE", set_base, 0},
    {"vs", 0, OPTIONS_RUNS, NULL, "compare the runs before it with those after it", start_new_runs, 0},
    {"fail-above", 0, OPTIONS_GATE, "PERCENT", "exit 3 if a function or the whole grew by more", set_gate, 0},
    {"changes", 0, OPTIONS_NAMES, NULL, "print a comparison as on a terminal, with more columns",
     option_set_true, OPTION_FIELD(shows_changes)},
    {"normalize", 0, OPTIONS_NORMALIZE, NULL, "compare shares, not weights", option_set_true,
     OPTION_FIELD(query.shape.normalize)},
    {"by-change", 0, OPTIONS_VIEW, NULL, "order a comparison by the size of the change", option_set_true,
     OPTION_FIELD(query.shape.by_change)},

    {"view", 0, OPTIONS_VIEW, "VIEW", "hotspots, top-down, bottom-up, flame, timeline, lines", set_view, 0},
    {"around", 0, OPTIONS_AROUND, "FUNCTION", "the callers and the callees of FUNCTION", option_set_text,
     OPTION_FIELD(around)},
    {"call-graph", 'g', OPTIONS_STACKS, "[WORD,...]", "mode, threshold, order, key, value, branch",
     set_call_graph, 0},
    {"inverted", 'G', OPTIONS_ROWS, NULL, "the same as -g caller", set_caller_order, 0},
    {"branch-history", 0, OPTIONS_STACKS, NULL, "the same as -g branch", set_branch_history, 0},
    {"inline", 0, OPTIONS_STACKS, NULL, "treat inlined functions as functions", option_set_true,
     OPTION_FIELD(query.scope.inline_frames)},
    {"no-inline", 0, OPTIONS_STACKS, NULL, "do not (the default)", option_set_false,
     OPTION_FIELD(query.scope.inline_frames)},
    {"sort", 's', OPTIONS_ROWS, "KEY,...", "symbol, dso, comm, pid, tid, cpu, srcline, srcfile, category",
     set_sort, 0},
    {"children", 0, OPTIONS_ROWS, NULL, "order hotspots by total", option_set_true,
     OPTION_FIELD(query.shape.by_total)},
    {"no-children", 0, OPTIONS_ROWS, NULL, "order hotspots by self (the default)", option_set_false,
     OPTION_FIELD(query.shape.by_total)},
    {"percent-limit", 0, OPTIONS_ROWS, "PERCENT", "leave out rows below this share of the whole",
     set_percent_limit, 0},
    {"fold-recursion", 0, OPTIONS_STACKS, NULL, "make direct recursion one frame", option_set_true,
     OPTION_FIELD(query.scope.fold_recursion)},
    {"no-infer", 0, OPTIONS_STACKS, NULL, "leave out the frames that call instructions imply",
     option_set_false, OPTION_FIELD(query.scope.infers_frames)},
    {"infer", 0, OPTIONS_STACKS, NULL, "show them (the default)", option_set_true,
     OPTION_FIELD(query.scope.infers_frames)},
    {"disassembler-style", 'M', OPTIONS_DISASSEMBLY, "STYLE", "att or intel", set_syntax, 0},

    {"comms", 'c', OPTIONS_FILTER, "NAME,...", "only threads with these names", add_filter, 0},
    {"pid", 0, OPTIONS_FILTER, "PID,...", "only these processes", add_filter, 0},
    {"tid", 0, OPTIONS_FILTER, "TID,...", "only these threads", add_filter, 0},
    {"cpu", 'C', OPTIONS_FILTER, "CPU,...", "only these CPUs, such as 0,2-3", add_filter, 0},
    {"time", 0, OPTIONS_FILTER, "SPAN", "START,STOP or +START,STOP or 10%-50% or 10%/2", add_filter, 0},
    {"label", 0, OPTIONS_FILTER, "KEY=VALUE", "only this label; --sort label:KEY groups by one", add_filter,
     0},
    {"category", 0, OPTIONS_FILTER, "NAME,...", "only time spent on these, such as allocation", add_filter,
     0},
    {"wakers", 0, OPTIONS_FILTER, NULL, "what those who ended the kept waits were doing", add_filter, 0},
    {"dsos", 'd', OPTIONS_FILTER, "MODULE,...", "only samples that end in these modules", add_filter, 0},
    {"user-only", 0, OPTIONS_FILTER, NULL, "only samples that end outside the kernel", add_filter, 0},
    {"focus", 0, OPTIONS_FILTER, "REGEX", "only samples that pass through a match", add_filter, 0},
    {"ignore", 0, OPTIONS_FILTER, "REGEX", "drop samples that pass through a match", add_filter, 0},
    {"hide", 0, OPTIONS_FILTER, "REGEX", "remove matching frames and charge their callers", add_filter, 0},
    {"hide-dsos", 0, OPTIONS_FILTER, "MODULE,...", "the same for all frames of these modules", add_filter, 0},
    {"no-kernel", 0, OPTIONS_FILTER, NULL, "the same for the kernel's frames", add_filter, 0},
    {"my-code", 0, OPTIONS_FILTER, NULL, "the same for all code that is not yours", add_filter, 0},

    {"my-paths", 0, OPTIONS_MY_CODE, "DIR,...", "only the source in these folders", add_folder_filter, 0},
    {"mine", 0, OPTIONS_MY_CODE, "DIR|MODULE,...", "also these", add_folder_filter, 0},
    {"not-mine", 0, OPTIONS_MY_CODE, "DIR|MODULE,...", "but not these", add_folder_filter, 0},

    {"symfs", 0, OPTIONS_FILES, "DIR", "look for recorded paths under DIR", set_directory,
     OPTION_FIELD(session.binaries.symfs)},
    {"trust-binaries", 0, OPTIONS_FILES, NULL, "use a file that has changed, if no build id can tell",
     option_set_true, OPTION_FIELD(session.binaries.trust_binaries)},
    {"debug-dir", 0, OPTIONS_FILES, "DIR", "also look for debug files in DIR", append_directory,
     OPTION_FIELD(debug_dirs)},
    {"kallsyms", 0, OPTIONS_FILES, "FILE", "the recorded machine's /proc/kallsyms", set_path,
     OPTION_FIELD(session.binaries.kallsyms)},
    {"vmlinux", 'k', OPTIONS_FILES, "FILE", "the recorded kernel's image", set_path,
     OPTION_FIELD(session.binaries.vmlinux)},
    {"source-map", 0, OPTIONS_SOURCES, "OLD=NEW", "sources built under OLD are under NEW", add_source_map,
     OPTION_FIELD(source_maps)},
    {"full-source-path", 0, OPTIONS_FILES, NULL, "show whole paths of source files", option_set_true,
     OPTION_FIELD(session.full_source_paths)},
    {"no-demangle", 0, OPTIONS_FILES, NULL, "show linkage names", option_set_true,
     OPTION_FIELD(session.binaries.keep_mangled)},
    {"demangle", 0, OPTIONS_FILES, NULL, "show source names (the default)", option_set_false,
     OPTION_FIELD(session.binaries.keep_mangled)},
    {"addr2line", 0, OPTIONS_FILES, "BACKEND", "libdw, libbfd or an addr2line program", set_back_end,
     OPTION_FIELD(session.binaries.addr2line)},
    {"jobs", 0, OPTIONS_FILES, "N", "threads that work at once (default: one for each core)", set_jobs, 0},

    {"asm", 0, OPTIONS_ANNOTATE, NULL, "show instructions", option_set_true,
     OPTION_FIELD(code.shows_instructions)},
    {"whole-file", 0, OPTIONS_ANNOTATE, NULL, "show all of the source file", option_set_true,
     OPTION_FIELD(code.shows_whole_file)},
    {"variables", 0, OPTIONS_ANNOTATE, NULL, "list the variables at the hottest line", option_set_true,
     OPTION_FIELD(shows_variables)},
    {"instances", 0, OPTIONS_ANNOTATE, NULL, "list where the function was inlined", option_set_true,
     OPTION_FIELD(shows_instances)},
    {"format", 0, OPTIONS_EXPORT, "FORMAT", "folded, pprof, speedscope or svg", option_set_text,
     OPTION_FIELD(format)},
    {"output", 'o', OPTIONS_EXPORT, "FILE", "write to FILE, whose suffix can give the format",
     option_set_text, OPTION_FIELD(output)},
    {"output", 'o', OPTIONS_SAVE, "FILE", "the .grove file to write", option_set_text, OPTION_FIELD(output)},
    {"no-source", 0, OPTIONS_SAVED, NULL, "leave source text and instructions out of a .grove file",
     option_set_true, OPTION_FIELD(omits_source)},
    {"json", 0, OPTIONS_JSON, NULL, "print JSON", option_set_true, OPTION_FIELD(wants_json)},
    {"stdio", 0, OPTIONS_STDIO, NULL, "print text, even on a terminal", option_set_true,
     OPTION_FIELD(wants_text)},
    {"show-nr-samples", 'n', OPTIONS_TABLE, NULL, "print a column of sample counts", option_set_true,
     OPTION_FIELD(shows_samples)},
    {"short-names", 0, OPTIONS_NAMES, NULL, "shorten names as the browser does (on a terminal)",
     set_short_names, 0},
    {"no-short-names", 0, OPTIONS_NAMES, NULL, "print whole names (elsewhere)", set_short_names, 0},
    {"list-keys", 0, OPTIONS_KEYS, NULL, "list the browser's keys and actions", option_set_true,
     OPTION_FIELD(wants_keys)},
    {"help", 'h', OPTIONS_GENERAL, NULL, "show this help", option_set_true, OPTION_FIELD(wants_help)},
    {"version", 0, OPTIONS_GENERAL, NULL, "show the version", option_set_true, OPTION_FIELD(wants_version)},
    {0},
};
