#include "cli/options.h"

#include "cli/call_graph_option.h"

#include <getopt.h>
#include <string.h>
#include <unistd.h>

enum { FIRST_LONG_CODE = 256, HELP_COLUMN = 28 };

void options_init(struct options *options)
{
    *options = (struct options){
        .operands = g_ptr_array_new(),
        .given = g_ptr_array_new(),
        .inputs = g_ptr_array_new(),
        .base_inputs = g_ptr_array_new(),
        .debug_dirs = g_ptr_array_new(),
        .source_maps = g_ptr_array_new(),
        .query = query_default(),
        .filters = g_ptr_array_new_with_free_func((GDestroyNotify)filter_free),
    };
    record_options_init(&options->record);
}

void options_deinit(struct options *options)
{
    GPtrArray *arrays[] = {options->operands,    options->given,   options->inputs,     options->debug_dirs,
                           options->source_maps, options->filters, options->base_inputs};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_ptr_array_unref(arrays[i]);
    record_options_deinit(&options->record);
}

/* The rows of both tables, numbered from 0, and then one NULL. Where two rows share a name or a letter, the
 * earlier one counts. */
static const struct option_spec *spec_at(int index)
{
    static int record_count;
    while (record_option_specs[record_count].name)
        record_count++;
    const struct option_spec *spec =
        index < record_count ? &record_option_specs[index] : &common_option_specs[index - record_count];
    return spec->name ? spec : NULL;
}

const struct option_spec *options_find(const char *name, unsigned groups)
{
    const struct option_spec *spec;
    for (int i = 0; (spec = spec_at(i)); i++)
        if (spec->group & groups && g_str_equal(spec->name, name))
            return spec;
    return NULL;
}

static const struct option_spec *find_letter(int letter, unsigned groups)
{
    const struct option_spec *spec;
    for (int i = 0; (spec = spec_at(i)); i++)
        if (spec->group & groups && spec->letter == letter)
            return spec;
    return NULL;
}

static bool has_optional_value(const struct option_spec *spec)
{
    return spec->value_name && spec->value_name[0] == '[';
}

static void describe_for_getopt(unsigned groups, GArray *names, GString *letters)
{
    /* With `+`, parsing stops at the recorded command, whose options are not ours. */
    g_string_append(letters, groups & OPTIONS_RECORD ? "+:" : "-:");
    const struct option_spec *spec;
    for (int i = 0; (spec = spec_at(i)); i++) {
        if (options_find(spec->name, groups) != spec)
            continue;
        const int takes = !spec->value_name          ? no_argument
                          : has_optional_value(spec) ? optional_argument
                                                     : required_argument;
        g_array_append_vals(names, &(struct option){spec->name, takes, NULL, FIRST_LONG_CODE + i}, 1);
        if (spec->letter && find_letter(spec->letter, groups) == spec)
            g_string_append_printf(letters, "%c%.*s", spec->letter, takes, "::");
    }
}

/* `-g` may stand alone before a file's name, as in perf. */
static bool is_call_graph_value(const char *next)
{
    struct options trial = {0};
    return next && (call_graph_option_apply(&trial, next, NULL) ||
                    (next[0] != '-' && !g_file_test(next, G_FILE_TEST_EXISTS) && !strpbrk(next, "./")));
}

static bool apply_code(struct options *options, unsigned groups, int code, char **arguments, GError **error)
{
    if (code == 1) {
        g_ptr_array_add(options->operands, optarg);
        return true;
    }
    const char *word = arguments[optind - 1];
    if (code == ':')
        return error_set_usage(error, "%s needs a value", word);
    if (code == '?' && optopt >= FIRST_LONG_CODE)
        return error_set_usage(error, "--%s takes no value", spec_at(optopt - FIRST_LONG_CODE)->name);
    if (code == '?')
        return optopt ? error_set_usage(error, "unknown option -%c", optopt)
                      : error_set_usage(error, "unknown option %s", word);
    const struct option_spec *spec =
        code >= FIRST_LONG_CODE ? spec_at(code - FIRST_LONG_CODE) : find_letter(code, groups);
    const char *value = !optarg && has_optional_value(spec) && is_call_graph_value(arguments[optind])
                            ? arguments[optind++]
                            : optarg;
    g_ptr_array_add(options->given, (void *)spec);
    return spec->apply(options, spec, value, error);
}

bool options_parse(struct options *options, unsigned groups, int count, char **arguments, GError **error)
{
    g_autoptr(GArray) names = g_array_new(TRUE, TRUE, sizeof(struct option));
    g_autoptr(GString) letters = g_string_new(NULL);
    describe_for_getopt(groups, names, letters);
    optind = 0;
    for (int code; (code = getopt_long(count, arguments, letters->str, (const struct option *)names->data,
                                       NULL)) != -1;)
        if (!apply_code(options, groups, code, arguments, error))
            return false;
    for (int i = optind; i < count; i++)
        g_ptr_array_add(options->operands, arguments[i]);
    return true;
}

bool options_were_given(const struct options *options, const char *name)
{
    for (guint i = 0; i < options->given->len; i++)
        if (g_str_equal(((const struct option_spec *)g_ptr_array_index(options->given, i))->name, name))
            return true;
    return false;
}

const char *options_needing_comparison(const struct options *options)
{
    return options_were_given(options, "normalize")   ? "normalize"
           : options_were_given(options, "by-change") ? "by-change"
           : options_were_given(options, "changes")   ? "changes"
                                                      : NULL;
}

bool options_want_short_names(const struct options *options)
{
    return options->short_names == CHOICE_DEFAULT ? isatty(STDOUT_FILENO) : options->short_names == CHOICE_ON;
}

bool options_want_changes(const struct options *options)
{
    return options->shows_changes || options->query.scope.compares_runs || options->has_gate ||
           isatty(STDOUT_FILENO);
}

static void write_section(FILE *out, const char *title, unsigned section, unsigned groups)
{
    const struct option_spec *spec;
    for (int i = 0; (spec = spec_at(i)); i++) {
        if (!(spec->group & section) || options_find(spec->name, groups) != spec)
            continue;
        if (title)
            fprintf(out, "\n%s:\n", title);
        title = NULL;
        const char letter[] = {'-', spec->letter, ',', '\0'};
        const bool has_letter = spec->letter && find_letter(spec->letter, groups) == spec;
        g_autofree char *usage = g_strdup_printf("%3s --%s %s", has_letter ? letter : "", spec->name,
                                                 spec->value_name ? spec->value_name : "");
        fprintf(out, "  %-*s %s\n", HELP_COLUMN, usage, spec->help);
    }
}

void options_write_help(FILE *out, unsigned groups)
{
    static const struct {
        const char *title;
        unsigned groups;
    } sections[] = {
        {"Recording", OPTIONS_RECORD | OPTIONS_RECORD_ONLY},
        {"Output", OPTIONS_ANNOTATE | OPTIONS_DISASSEMBLY | OPTIONS_EXPORT | OPTIONS_TABLE | OPTIONS_NAMES |
                       OPTIONS_JSON | OPTIONS_STDIO | OPTIONS_SAVE | OPTIONS_SAVED},
        {"What to show", OPTIONS_INPUT | OPTIONS_EVENT | OPTIONS_ALSO | OPTIONS_BASE | OPTIONS_NORMALIZE |
                             OPTIONS_RUNS | OPTIONS_GATE | OPTIONS_VIEW | OPTIONS_AROUND | OPTIONS_STACKS |
                             OPTIONS_ROWS},
        {"Filters", OPTIONS_FILTER},
        {"Which code is yours", OPTIONS_MY_CODE},
        {"Finding files", OPTIONS_FILES | OPTIONS_SOURCES},
        {"Help", OPTIONS_KEYS | OPTIONS_GENERAL},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(sections); i++)
        write_section(out, sections[i].title, sections[i].groups, groups);
}

static const char *const *terminated(GPtrArray *strings)
{
    if (!strings->len || g_ptr_array_index(strings, strings->len - 1))
        g_ptr_array_add(strings, NULL);
    return (const char *const *)strings->pdata;
}

const struct binary_settings *options_binaries(struct options *options)
{
    options->session.binaries.debug_dirs = terminated(options->debug_dirs);
    options->session.binaries.source_maps = terminated(options->source_maps);
    return &options->session.binaries;
}

bool options_check_sides(const struct options *options, guint first, GError **error)
{
    if (!options->query.scope.compares_runs)
        return true;
    if (options->base || options->inputs->len)
        return error_set_usage(error, "--vs takes its runs as OLD... --vs NEW..., without --base or -i");
    if (options->first_new <= first || options->first_new == options->operands->len)
        return error_set_usage(error, "--vs needs a profile on each side: OLD... --vs NEW...");
    return options->operands->len - first <= MOST_RUNS ||
           error_set_usage(error, "at most %d runs can be compared, both sides together", MOST_RUNS);
}

const struct session_settings *options_session(struct options *options, guint first)
{
    for (guint i = first; i < options->operands->len; i++)
        g_ptr_array_add(i < options->first_new ? options->base_inputs : options->inputs,
                        g_ptr_array_index(options->operands, i));
    if (options->base)
        g_ptr_array_add(options->base_inputs, (void *)options->base);
    options->session.base_paths = terminated(options->base_inputs);
    if (!options->inputs->len)
        g_ptr_array_add(options->inputs, (void *)"perf.data");
    options->session.paths = terminated(options->inputs);
    options->session.wants_history |= options->query.scope.branch_history;
    options_binaries(options);
    return &options->session;
}
