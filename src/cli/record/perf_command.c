#include "cli/record/perf_command.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Sets errno if not. */
static bool can_open_event(pid_t pid, int cpu, bool sees_kernel)
{
    struct perf_event_attr event = {.type = PERF_TYPE_SOFTWARE,
                                    .size = sizeof event,
                                    .config = PERF_COUNT_SW_DUMMY,
                                    .disabled = 1,
                                    .exclude_kernel = !sees_kernel};
    const long descriptor = syscall(SYS_perf_event_open, &event, pid, cpu, -1, 0);
    return descriptor >= 0 && close((int)descriptor) == 0;
}

/* Tries the least that perf will need, so that the answer can be shorter and surer than perf's own. */
static bool check_permission(const struct record_options *record, bool covers_machine, GError **error)
{
    const pid_t pid = record->pid ? (pid_t)g_ascii_strtoll(record->pid, NULL, 10) : 0;
    if (can_open_event(covers_machine ? -1 : pid, covers_machine ? 0 : -1, false))
        return true;
    if (errno == ESRCH)
        return error_set(error, "there is no process %s", record->pid);
    if (errno == ENOSYS)
        return error_set(
            error, "this kernel or container does not offer perf_event_open, so nothing can be recorded");
    if (errno != EACCES && errno != EPERM)
        return true;
    return error_set(error,
                     "no permission to record; run `sudo sysctl kernel.perf_event_paranoid=%d`%s, and in a "
                     "container add the PERFMON capability",
                     covers_machine ? 0 : 1, record->pid ? " if the process is yours" : "");
}

static bool check_programs(const GPtrArray *command, GError **error)
{
    g_autofree char *perf = g_find_program_in_path("perf");
    if (!perf)
        return error_set(error, "perf is not installed; its package is linux-perf on Debian, "
                                "linux-tools-generic on Ubuntu and perf elsewhere");
    g_autofree char *program = command->len ? g_find_program_in_path(g_ptr_array_index(command, 0)) : NULL;
    return !command->len || program ||
           error_set(error, "%s: no such program", (const char *)g_ptr_array_index(command, 0));
}

static void add_all(GStrvBuilder *words, const GPtrArray *added)
{
    for (guint i = 0; i < added->len; i++)
        g_strv_builder_add(words, g_ptr_array_index(added, i));
}

GStrv perf_command_new(const struct options *options, const char *output, const char *const *flags,
                       const char *const *wrapper, GError **error)
{
    const struct record_options *record = &options->record;
    const GPtrArray *command = options->operands;
    if (!command->len && !record->pid && !record->all_cpus) {
        error_set_usage(error, "say what to record: -- COMMAND, -p PID or -a");
        return NULL;
    }
    if (!check_programs(command, error) || !check_permission(record, record->all_cpus, error))
        return NULL;
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    /* Without an event, perf takes cycles where the machine has them, and else cpu-clock. */
    g_strv_builder_add_many(words, "perf", "record", "-o", output, NULL);
    g_strv_builder_addv(words, (const char **)flags);
    if (!record->has_frequency)
        g_strv_builder_add(words, "--freq=999");
    if (!record->has_call_graph)
        g_strv_builder_add(words, "--call-graph=dwarf,16384");
    /* perf leaves out the kernel's samples by itself, but a recent kernel also refuses its call chains. */
    if (!can_open_event(0, -1, true))
        g_strv_builder_add(words, "--user-callchains");
    if (record->pid)
        g_strv_builder_add_many(words, "-p", record->pid, NULL);
    add_all(words, record->arguments);
    if (command->len) {
        g_strv_builder_add(words, "--");
        g_strv_builder_addv(words, (const char **)wrapper);
        add_all(words, command);
    }
    return g_strv_builder_end(words);
}
