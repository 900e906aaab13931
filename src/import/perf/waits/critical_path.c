#include "import/perf/waits/critical_path.h"

/* Killing a process's other threads, and its orphans' last steps, take no longer than this. */
enum { LONGEST_TEARDOWN_NANOSECONDS = 50 * 1000 * 1000 };

struct path_writer {
    struct wall_samples *samples;
    event_id event;
};

static bool add_part(void *data, const struct sample *sample, struct time_range part)
{
    const struct path_writer *writer = data;
    struct new_sample added = {*store_context(writer->samples->store, sample->context), part.start,
                               .weight = part.end - part.start};
    added.context.event = writer->event;
    wall_samples_add(writer->samples, &added, wall_samples_move_stack(writer->samples, sample->stack));
    return !writer->samples->error;
}

/* A command's run ends with its main thread, unless that left early. Any other recording has no end that
 * anyone waited for, so its path starts in the thread that ran last. */
static const struct thread_track *find_last_thread(const struct critical_path *path,
                                                   const struct thread_history *history)
{
    uint64_t end;
    const struct thread_track *last = thread_history_last_to_run(history, &end);
    const struct thread_track *first = thread_history_track(history, path->main_tid);
    return first && end - thread_track_span(history, first).end <= LONGEST_TEARDOWN_NANOSECONDS ? first
                                                                                                : last;
}

void critical_path_extend(struct critical_path *path, struct wall_samples *samples)
{
    const struct history_source source = {samples->store,
                                          &samples->builder->labels,
                                          path->first_sample,
                                          samples->store->samples.count,
                                          tuple_table_count(&samples->store->contexts),
                                          samples->wall_time,
                                          builder_input_index(samples->builder)};
    struct thread_history *history = thread_history_new(&source, NULL);
    const struct thread_track *track = find_last_thread(path, history);
    if (track) {
        const struct time_range range = {path->start, thread_track_span(history, track).end};
        thread_history_walk_back(history, track, range, add_part,
                                 &(struct path_writer){samples, path->event});
        path->start = MAX(path->start, range.end);
    }
    thread_history_free(history);
    path->first_sample = samples->builder->store->samples.count;
}
