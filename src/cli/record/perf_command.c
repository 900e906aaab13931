#include "cli/record/perf_command.h"

#include "cli/record/perf_events.h"
#include "cli/record/process_tree.h"

/* Room for a thousand switches with their stack dumps, so that none is lost while perf waits for a CPU. */
enum { WALL_BUFFER_SIZE = 16 << 20 };

bool perf_job_attaches(const struct perf_job *job)
{
    return job->pids->len || job->options->all_cpus;
}

G_GNUC_PRINTF(2, 3) static void add_formatted(GStrvBuilder *words, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *word = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_strv_builder_add(words, word);
}

static void add_all(GStrvBuilder *words, const GPtrArray *added)
{
    for (guint i = 0; i < added->len; i++)
        g_strv_builder_add(words, g_ptr_array_index(added, i));
}

static void add_output(GStrvBuilder *words, const struct perf_job *job)
{
    /* perf stores its command line and obeys the last --output, so the first can mark the recording. */
    add_formatted(words, "--output=callgrove:%s%s", job->id, job->options->wall ? ":wall" : "");
    g_strv_builder_add_many(words, "-o", job->output ? job->output : "-", NULL);
    /* Waking perf at every switch would cost too much; with --wall the supervisor asks for what there is. */
    if (!job->output && !job->options->wall)
        g_strv_builder_add(words, "--no-buffering");
    if (job->output && (perf_job_attaches(job) || job->options->duration > 0))
        g_strv_builder_add(words, "--timestamp-boundary");
    /* By default perf reads build ids at the end, from whatever has the path by then, and only for files in
     * which a sample ends. */
    if (job->goes_by_inodes)
        g_strv_builder_add(words, "--no-buildid");
    else if (kernel_records_build_ids())
        g_strv_builder_add(words, "--buildid-mmap");
    else if (job->output)
        g_strv_builder_add(words, "--buildid-all");
    /* This is the clock of jitdump files, and of the times that the supervisor takes. */
    g_strv_builder_add(words, "--clockid=monotonic");
}

static void add_stacks(GStrvBuilder *words, const struct record_options *record)
{
    add_formatted(words, "--call-graph=%s", record->call_graph ? record->call_graph : "dwarf,16384");
    /* perf leaves out the kernel's samples by itself, but a recent kernel also refuses its call chains. */
    if (!permission_to_see_kernel())
        g_strv_builder_add(words, "--user-callchains");
}

static void add_switches(GStrvBuilder *words, const struct perf_job *job)
{
    g_strv_builder_add_many(words, "--switch-events", "--sample-cpu", NULL);
    /* A thread waits with the same few stacks again and again, so the dumps shrink a hundredfold. */
    if (job->output)
        g_strv_builder_add(words, "--compression-level=1");
    const size_t buffer_size = permitted_buffer_size(WALL_BUFFER_SIZE);
    if (buffer_size)
        add_formatted(words, "--mmap-pages=%zuK", buffer_size >> 10);
}

static void add_command(GStrvBuilder *words, const struct perf_job *job)
{
    g_strv_builder_add(words, "--");
    /* Under `top` the command would write into perf's stream, and among perf's messages. */
    if (!job->output)
        g_strv_builder_add_many(words, "/bin/sh", "-c", "exec \"$@\" >/dev/null 2>&1", "sh", NULL);
    add_all(words, job->command);
}

GStrv perf_command_new(const struct perf_job *job, int control)
{
    const struct record_options *record = job->options;
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, "perf", "record", NULL);
    add_output(words, job);
    perf_events_add(words, record, job->wall_level);
    add_stacks(words, record);
    if (record->wall)
        add_switches(words, job);
    if (control >= 0)
        add_formatted(words, "--control=fd:%d,%d", control, control);
    if (record->all_cpus)
        g_strv_builder_add(words, "--all-cpus");
    g_autofree char *pids = pids_join(job->pids);
    if (job->pids->len)
        g_strv_builder_add_many(words, "-p", pids, NULL);
    add_all(words, record->perf_options);
    if (job->command->len)
        add_command(words, job);
    return g_strv_builder_end(words);
}
