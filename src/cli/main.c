#include "cli/commands.h"

#include "session/session.h"
#include "ui/actions/actions.h"
#include "ui/terminal/terminal.h"

#include <errno.h>
#include <locale.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

enum { EXIT_USAGE = 2 };

#define SAMPLES (OPTIONS_STACKS | OPTIONS_FILTER | OPTIONS_MY_CODE | OPTIONS_FILES)
#define COMPARING (OPTIONS_BASE | OPTIONS_NORMALIZE)
#define READING (OPTIONS_INPUT | OPTIONS_EVENT | COMPARING | OPTIONS_RUNS | SAMPLES)
#define ROWS (OPTIONS_VIEW | OPTIONS_ROWS | OPTIONS_ALSO | OPTIONS_SOURCES)
#define BROWSING (ROWS | OPTIONS_DISASSEMBLY | OPTIONS_KEYS)
#define PRINTING (OPTIONS_TABLE | OPTIONS_NAMES | OPTIONS_STDIO)

#define OF_FILES (OPTIONS_SHARED | OPTIONS_INPUT | OPTIONS_EVENT | OPTIONS_AROUND | OPTIONS_HABIT)
#define OF_RECORDING (OPTIONS_SHARED | OPTIONS_RECORD_ONLY)

struct command {
    const char *name;
    const char *operands;
    const char *help;
    bool (*run)(struct invocation *invocation, GError **error);
    unsigned groups;    /* the options that do something here */
    unsigned tolerated; /* those that it accepts besides */
};

static const struct command commands[] = {
    {"", "[FILE...]", "browse a profile: perf.data, pprof, folded stacks and more", command_browse,
     READING | BROWSING | PRINTING | OPTIONS_AROUND | OPTIONS_JSON | OPTIONS_GATE, OF_FILES},
    {"summary", "[FILE...]", "print the lines that cost most, and what for", command_summary,
     READING | OPTIONS_SOURCES | OPTIONS_JSON | OPTIONS_GATE, OF_FILES},
    {"report", "[FILE...]", "print the browser's rows", command_report,
     READING | ROWS | OPTIONS_AROUND | OPTIONS_TABLE | OPTIONS_NAMES | OPTIONS_JSON | OPTIONS_GATE, OF_FILES},
    {"annotate", "FUNCTION [FILE...]", "print a function's source with its costs", command_annotate,
     READING | OPTIONS_ANNOTATE | OPTIONS_ALSO | OPTIONS_NAMES | OPTIONS_SOURCES | OPTIONS_DISASSEMBLY |
         OPTIONS_JSON,
     OF_FILES},
    {"info", "[FILE...]", "print events, threads, labels, modules and notes", command_info,
     OPTIONS_INPUT | OPTIONS_BASE | OPTIONS_MY_CODE | OPTIONS_FILES | OPTIONS_JSON, OF_FILES},
    {"export", "--format FORMAT [FILE...]", "write the filtered profile for other tools", command_export,
     READING | OPTIONS_VIEW | OPTIONS_EXPORT, OF_FILES},
    {"save", "-o OUT.grove [FILE...]", "write one file that needs no binaries or sources", command_save,
     OPTIONS_INPUT | OPTIONS_FILES | OPTIONS_SOURCES | OPTIONS_SAVE | OPTIONS_SAVED, OPTIONS_HABIT},
    {"diff", "OLD NEW", "compare two profiles, or runs: OLD... --vs NEW...", command_diff,
     SAMPLES | BROWSING | PRINTING | OPTIONS_EVENT | OPTIONS_NORMALIZE | OPTIONS_AROUND | OPTIONS_JSON |
         OPTIONS_RUNS | OPTIONS_GATE,
     OF_FILES},
    {"resolve", "BINARY [ADDRESS...]", "print the inline frames and lines at addresses", command_resolve,
     OPTIONS_FILES | OPTIONS_JSON, OPTIONS_SOURCES},
    {"record", "[-p PID] [-- COMMAND]", "run perf record, then browse", command_record,
     OPTIONS_RECORD | OPTIONS_RECORD_ONLY | OPTIONS_SAVED | SAMPLES | BROWSING | PRINTING | COMPARING,
     OF_RECORDING},
    {"top", "[-p PID] [-- COMMAND]", "browse live", command_top, OPTIONS_RECORD | SAMPLES | BROWSING,
     OF_RECORDING},
};

static const struct command *find_command(const char *word)
{
    for (size_t i = 1; word && i < G_N_ELEMENTS(commands); i++)
        if (g_str_equal(word, commands[i].name))
            return &commands[i];
    return commands;
}

static void write_help(const struct command *chosen)
{
    puts("Usage:");
    for (const struct command *command = commands; command < commands + G_N_ELEMENTS(commands); command++)
        if (chosen == commands || chosen == command)
            printf("  callgrove %s%s%s\n      %s\n", command->name, command->name[0] ? " " : "",
                   command->operands, command->help);
    options_write_help(stdout, chosen->groups | OPTIONS_GENERAL);
    puts("\nFILE is ./perf.data unless given, and - is standard input. In the browser, ? lists the keys.\n"
         "`callgrove COMMAND --help` has a command's own options, and `man callgrove` the rest.");
}

static void write_keys(const struct keymap *keymap)
{
    puts("[keys]");
    for (const struct action *action = actions; action->name; action++) {
        g_autofree char *keys = keymap_describe(keymap, action, G_MAXUINT);
        printf("%s# %s\n%s = %s\n", action->section ? "\n" : "", action->help, action->name, keys);
    }
}

/* GLib reports running out of memory as a fatal message, on whichever thread it happens. */
static void end_on_fatal_error(const char *domain G_GNUC_UNUSED, GLogLevelFlags level, const char *message,
                               void *data G_GNUC_UNUSED)
{
    if (!(level & G_LOG_FLAG_FATAL))
        return;
    terminal_restore_now();
    fputs("callgrove: ", stderr);
    fputs(strstr(message, "failed to allocate") ? "out of memory" : message, stderr);
    fputs("\n", stderr);
    _exit(EXIT_FAILURE);
}

static void note_unused_options(const struct command *command, const struct options *options)
{
    /* These work everywhere, or ask for what is done anyway. */
    const unsigned harmless = OPTIONS_GENERAL | OPTIONS_KEYS | OPTIONS_STDIO | OPTIONS_HABIT;
    for (guint i = 0; i < options->given->len; i++) {
        const struct option_spec *spec = g_ptr_array_index(options->given, i);
        guint first;
        g_ptr_array_find(options->given, spec, &first);
        if (first == i && !(spec->group & (command->groups | harmless)))
            complain("--%s has no effect on %s", spec->name, command->name);
    }
}

static bool check_command_is_first(const struct options *options, GError **error)
{
    const char *word = options->operands->len ? g_ptr_array_index(options->operands, 0) : NULL;
    return find_command(word) == commands || g_file_test(word, G_FILE_TEST_EXISTS) ||
           error_set_usage(error, "the command comes before its options: callgrove %s ...", word);
}

static bool run(struct invocation *invocation, int count, char **arguments, GError **error)
{
    const struct command *command = find_command(arguments[1]);
    const int skipped = command != commands;
    struct options *options = &invocation->options;
    const unsigned groups = command->groups | command->tolerated | OPTIONS_GENERAL;
    if (groups & OPTIONS_VIEW)
        config_load(&invocation->config, options);
    if (!options_parse(options, groups, count - skipped, arguments + skipped, error) ||
        (command == commands && !check_command_is_first(options, error)))
        return false;
    note_unused_options(command, options);
    if (options->wants_help)
        write_help(command);
    else if (options->wants_version)
        puts("callgrove " CALLGROVE_VERSION);
    else if (options->wants_keys)
        write_keys(&invocation->config.keymap);
    else if (!command->run(invocation, error))
        return false;
    invocation_flush(invocation);
    return !invocation->output_errno || invocation->output_errno == EPIPE ||
           error_set(error, "standard output: %s", g_strerror(invocation->output_errno));
}

/* Freeing a large profile takes longer than showing it, and a worker may be deep in libdw, so only builds
 * that look for leaks tidy up. */
static void finish(struct invocation *invocation, int status)
{
#ifdef CALLGROVE_FREE_AT_EXIT
    g_clear_pointer(&invocation->session, session_free);
    g_clear_pointer(&invocation->workspace, workspace_free);
    options_deinit(&invocation->options);
    config_deinit(&invocation->config);
    exit(status);
#else
    (void)invocation;
    _exit(status);
#endif
}

int main(int count, char **arguments)
{
    setlocale(LC_CTYPE, "");
    signal(SIGPIPE, SIG_IGN);
    /* A file size limit is then an error like a full disk, and leaves no temporary file behind. */
    signal(SIGXFSZ, SIG_IGN);
    g_log_set_default_handler(end_on_fatal_error, NULL);
    struct invocation invocation = {0};
    options_init(&invocation.options);
    config_init(&invocation.config);

    GError *error = NULL;
    int status = EXIT_SUCCESS;
    if (!run(&invocation, count, arguments, &error)) {
        status = g_error_matches(error, error_domain(), ERROR_USAGE) ? EXIT_USAGE : EXIT_FAILURE;
        complain("%s%s", error->message, status == EXIT_USAGE ? " (see --help)" : "");
        g_error_free(error);
    }
    finish(&invocation, invocation.exit_status ? invocation.exit_status : status);
}
