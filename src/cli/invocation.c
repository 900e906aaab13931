#include "cli/commands.h"

#include "comparison/gate.h"
#include "output/print.h"

#include <errno.h>
#include <malloc.h>
#include <unistd.h>

enum { LARGEST_HEAP_BLOCK = 1 << 18, MOST_UNTRIMMED = 1 << 20 };

void complain(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    fputs("callgrove: ", stderr);
    print_text(stderr, message);
    putc('\n', stderr);
}

void complain_of_notes(const struct notes *notes)
{
    for (guint i = 0; i < notes->items->len; i++)
        complain("note (%s): %s", notes_at(notes, i)->kind, notes_at(notes, i)->message);
}

/* Keeps to one line of the terminal, which is cleared when there is no download. */
static void show_download(const char *download)
{
    fputs("\r\033[K", stderr);
    print_text(stderr, download ? download : "");
}

bool invocation_load(struct invocation *invocation, guint first, bool with_details, GError **error)
{
    for (guint i = 0; i < invocation->config.mistakes->len; i++)
        complain("%s", (const char *)g_ptr_array_index(invocation->config.mistakes, i));
    if (!options_check_sides(&invocation->options, first, error))
        return false;
    if (invocation->options.dropped_base)
        complain("only the last --base counts, so %s is not read; several runs go as diff OLD... --vs NEW...",
                 invocation->options.dropped_base);
    /* Left alone, glibc comes to keep ever larger blocks in its heaps, where growing tables leave holes. */
    mallopt(M_MMAP_THRESHOLD, LARGEST_HEAP_BLOCK);
    mallopt(M_TRIM_THRESHOLD, MOST_UNTRIMMED);
    struct session_settings settings = *options_session(&invocation->options, first);
    settings.skips_inferring = !invocation->options.query.scope.infers_frames;
    settings.show_progress = isatty(STDERR_FILENO) && g_getenv("DEBUGINFOD_URLS") ? show_download : NULL;
    invocation->workspace = workspace_new(&settings);
    return workspace_load(invocation->workspace, with_details, error);
}

void invocation_flush(struct invocation *invocation)
{
    if ((fflush(stdout) != 0 || ferror(stdout)) && !invocation->output_errno)
        invocation->output_errno = errno ? errno : EIO;
}

static bool has_cpus(const struct snapshot *snapshot)
{
    for (context_id id = {0}; id.index < snapshot->context_count; id.index++)
        if (store_context(snapshot->store, id)->cpu != UNKNOWN_NUMBER)
            return true;
    return false;
}

static const char *likely_cause(const struct selection *selection, const struct filter *emptying_filter)
{
    if (emptying_filter->kind == FILTER_CPUS && !has_cpus(selection->snapshot))
        return "; the samples name no CPU, so record with `perf record --sample-cpu`";
    if (emptying_filter->kind == FILTER_TIME && !summary_duration(&selection->snapshot->summary))
        return "; the samples have no times";
    if (emptying_filter->kind == FILTER_FOCUS && !selection->scope.inline_frames)
        return "; an inlined function matches only with --inline";
    return "";
}

static void explain_gaps(const struct selection *selection)
{
    const struct event *event = summary_event(&selection->snapshot->summary, selection->event);
    const struct filter *emptying_filter =
        selection->stack_count ? NULL : selection_seek_emptying_filter(selection, NULL);
    if (emptying_filter)
        complain("no sample is left after --%s%s", emptying_filter->label,
                 likely_cause(selection, emptying_filter));
    else if (!selection->stack_count)
        complain("%s has no samples", event->name);
    if (selection->scope.branch_history && !event->has_history)
        complain("%s has no branch stacks, so these are its call stacks; record with `perf record -b`",
                 event->name);
}

void invocation_explain(struct invocation *invocation, const struct selection *selection)
{
    if (selection->warning)
        complain("%s", selection->warning);
    explain_gaps(selection);
    const char *empty_run = selection->stack_count ? gate_find_empty_run(selection) : NULL;
    if (empty_run)
        complain("%s has none of these samples, and counts as a run of zero", empty_run);
    const char *unused = selection->scale.compares ? NULL : options_needing_comparison(&invocation->options);
    if (unused)
        complain("--%s has no effect without a comparison; give --base", unused);
}

void invocation_print_notes(struct invocation *invocation, const struct selection *selection)
{
    invocation_flush(invocation);
    complain_of_notes(workspace_await_notes(invocation->workspace));
    invocation_explain(invocation, selection);
}
