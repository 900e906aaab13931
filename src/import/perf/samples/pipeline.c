#include "import/perf/samples/pipeline.h"

#include "base/threads/thread.h"
#include "base/threads/worker_pool.h"
#include "import/perf/labels/sample_labels.h"
#include "import/perf/machine/machine.h"
#include "import/perf/samples/samples.h"

/* Large enough to be worth waking a thread for. The records in flight stay in memory. */
enum { BATCH_BYTES = 1 << 19, BATCHES_PER_JOB = 2, SPARE_BATCHES = 4 };

struct batch_job {
    struct job job;
    struct pipeline *pipeline;
    bool is_drafted;
    struct batch batch;
};

struct pipeline {
    struct recording *recording;
    finish_record *finish_other;
    GError *error;
    uint32_t last_stamp;
    uint32_t last_stale_stamp;

    struct batch_job *filling;
    GQueue in_flight; /* oldest first */
    GQueue spare;
    size_t backlog; /* the records in flight */
    /* It starts at one batch. Until the first samples have made their modules, other threads work in vain. */
    unsigned most_in_flight;

    unsigned jobs;
    struct wakeup wakeup;
    struct worker_pool *workers;
    struct stack_tools *tools[MOST_THREADS]; /* each worker makes its own */
};

static void draft_batch(struct job *job)
{
    struct batch_job *batch_job = (struct batch_job *)job;
    struct recording *recording = batch_job->pipeline->recording;
    struct stack_tools **tools = &batch_job->pipeline->tools[worker_pool_thread_number()];
    if (!*tools)
        *tools = stack_tools_new(recording->stack_tools);
    batch_draft(&batch_job->batch, recording, *tools);
}

static void mark_drafted(struct job *job, bool has_run G_GNUC_UNUSED)
{
    ((struct batch_job *)job)->is_drafted = true;
}

static struct batch_job *take_empty_batch(struct pipeline *pipeline)
{
    struct batch_job *job =
        pipeline->spare.length ? g_queue_pop_head(&pipeline->spare) : g_new0(struct batch_job, 1);
    job->job = (struct job){draft_batch, mark_drafted};
    job->pipeline = pipeline;
    job->is_drafted = false;
    return job;
}

static void free_batch(void *job)
{
    batch_deinit(&((struct batch_job *)job)->batch);
    g_free(job);
}

struct pipeline *pipeline_new(struct recording *recording, finish_record *finish_other)
{
    struct pipeline *pipeline = g_new(struct pipeline, 1);
    *pipeline = (struct pipeline){recording, finish_other, .most_in_flight = 1, .jobs = thread_jobs()};
    wakeup_init(&pipeline->wakeup);
    /* The loader thread is the last job. */
    pipeline->workers = worker_pool_new_named(&pipeline->wakeup, "stacks", pipeline->jobs - 1);
    pipeline->filling = take_empty_batch(pipeline);
    return pipeline;
}

void pipeline_free(struct pipeline *pipeline)
{
    worker_pool_free(pipeline->workers);
    free_batch(pipeline->filling);
    g_queue_clear_full(&pipeline->in_flight, free_batch);
    g_queue_clear_full(&pipeline->spare, free_batch);
    for (unsigned i = 0; i < pipeline->jobs; i++)
        g_clear_pointer(&pipeline->tools[i], stack_tools_free);
    g_clear_error(&pipeline->error);
    g_free(pipeline);
}

static void finish_batch(struct pipeline *pipeline, struct batch *batch)
{
    struct recording *recording = pipeline->recording;
    size_t offset = 0;
    for (uint32_t i = 0; i < batch->count && !pipeline->error; i++) {
        /* Another core has written these. */
        prefetch_ahead(&batch->samples[i], 1);
        prefetch_ahead(&batch->records[i], 1);
        if (batch->frames)
            prefetch_ahead(batch->frames + offset, 2);
        if (G_LIKELY(batch->records[i].is_sample)) {
            samples_add(recording, batch, i, &offset, &pipeline->error);
        } else {
            const struct record record = record_at(batch->records[i].bytes, recording->swap);
            pipeline->finish_other(recording, &record, batch->records[i].time, &pipeline->error);
        }
    }
    batch_clear(batch);
}

/* Drafting a batch that no thread has begun costs less than to sleep and be woken. */
static void help_or_wait(struct pipeline *pipeline)
{
    struct batch_job *job = (struct batch_job *)worker_pool_withdraw(pipeline->workers);
    if (!job) {
        wakeup_wait(&pipeline->wakeup, NO_DEADLINE);
        return;
    }
    batch_draft(&job->batch, pipeline->recording, pipeline->recording->stack_tools);
    job->is_drafted = true;
}

/* Finishes the batches that are ready, and waits for as many more as leave `most` in flight. */
static void take_back(struct pipeline *pipeline, unsigned most)
{
    for (struct batch_job *oldest; (oldest = g_queue_peek_head(&pipeline->in_flight));) {
        if (!oldest->is_drafted)
            worker_pool_collect(pipeline->workers);
        if (oldest->is_drafted) {
            g_queue_push_head(&pipeline->spare, g_queue_pop_head(&pipeline->in_flight));
            pipeline->backlog -= oldest->batch.count;
            finish_batch(pipeline, &oldest->batch);
            pipeline->most_in_flight =
                MIN(pipeline->most_in_flight + 1, BATCHES_PER_JOB * pipeline->jobs + SPARE_BATCHES);
        } else if (pipeline->in_flight.length > most) {
            help_or_wait(pipeline);
        } else {
            return;
        }
    }
}

void pipeline_catch_up(struct recording *recording)
{
    struct pipeline *pipeline = recording->pipeline;
    struct batch *last = &pipeline->filling->batch;
    batch_draft(last, recording, recording->stack_tools);
    take_back(pipeline, 0);
    finish_batch(pipeline, last);
}

static bool report(const struct pipeline *pipeline, GError **error)
{
    if (G_UNLIKELY(pipeline->error) && error)
        *error = g_error_copy(pipeline->error);
    return !pipeline->error;
}

bool pipeline_flush(struct recording *recording, GError **error)
{
    pipeline_catch_up(recording);
    return report(recording->pipeline, error);
}

static void send_batch(struct pipeline *pipeline)
{
    if (pipeline->jobs == 1 || pipeline->recording->samples == 0) {
        pipeline_catch_up(pipeline->recording);
        return;
    }
    pipeline->backlog += pipeline->filling->batch.count;
    g_queue_push_tail(&pipeline->in_flight, pipeline->filling);
    worker_pool_submit(pipeline->workers, &pipeline->filling->job, IN_TURN);
    take_back(pipeline, pipeline->most_in_flight);
    pipeline->filling = take_empty_batch(pipeline);
}

void pipeline_stamp(struct recording *recording, struct address_space *space)
{
    struct pipeline *pipeline = recording->pipeline;
    if (G_LIKELY(space->stamp > pipeline->last_stale_stamp))
        return;
    if (pipeline->last_stamp == LAST_SPACE_STAMP)
        g_error("a recording passed its limit of 2 billion mappings");
    space->stamp = ++pipeline->last_stamp;
}

void pipeline_forget_addresses(struct recording *recording)
{
    recording->pipeline->last_stale_stamp = recording->pipeline->last_stamp;
}

/* The caller fills in the rest, in place: a struct that is copied right after its fields were written stalls
 * the processor. */
static inline struct batched_record *begin_record(struct recording *recording, const uint8_t *bytes)
{
    struct batch *batch = &recording->pipeline->filling->batch;
    if (G_UNLIKELY(!batch->count)) {
        pipeline_stamp(recording, &recording->kernel_space);
        address_space_copy(&batch->kernel_space, &recording->kernel_space);
        /* Waits look at every sample, so none may pass by as settled. */
        batch->settled = recording->waits ? (struct settled_drafts){0} : drafts_settled(recording->drafts);
        batch->lowest = UINTPTR_MAX;
    }
    batch->size += record_size(bytes, recording->swap);
    batch->lowest = MIN(batch->lowest, (uintptr_t)bytes);
    struct batched_record *record = &batch->records[batch->count++];
    prefetch_for_writing((char *)record + PREFETCH_LEAD);
    *record = (struct batched_record){.bytes = bytes};
    return record;
}

static inline bool end_record(struct pipeline *pipeline, GError **error)
{
    const struct batch *batch = &pipeline->filling->batch;
    if (G_UNLIKELY(batch->count == BATCH_RECORDS || batch->size >= BATCH_BYTES ||
                   batch->space_count == BATCH_SPACES))
        send_batch(pipeline);
    return report(pipeline, error);
}

bool pipeline_add_other(struct recording *recording, const uint8_t *bytes, uint64_t time, GError **error)
{
    begin_record(recording, bytes)->time = time;
    return end_record(recording->pipeline, error);
}

/* NULL if the sample is too damaged to tell. */
static inline struct thread *find_thread(struct recording *recording, const struct batched_record *sample)
{
    const struct attribute *attribute = sample->attribute;
    const bool swap = recording->swap;
    if (!attribute || record_size(sample->bytes, swap) - RECORD_HEADER_SIZE < attribute->offsets.end)
        return NULL;
    if (G_LIKELY(attribute->sample_fields & SAMPLE_TID && !attribute->is_off_cpu)) {
        const uint8_t *ids = sample->bytes + RECORD_HEADER_SIZE + attribute->offsets.thread;
        return tasks_find(&recording->tasks, (int32_t)load_u32(ids, swap),
                          (int32_t)load_u32(ids + sizeof(uint32_t), swap));
    }
    struct raw_sample raw;
    enum cpu_mode mode;
    return batched_record_parse(sample, swap, &raw, &mode) ? tasks_find(&recording->tasks, raw.pid, raw.tid)
                                                           : NULL;
}

static inline void note_machine(struct recording *recording, const struct thread *thread,
                                struct batched_record *sample)
{
    struct process *process = thread->process;
    sample->comm = thread->comm;
    sample->longest_chain = recording->longest_chain_met;
    pipeline_stamp(recording, &process->space);
    sample->space = batch_keep_space(&recording->pipeline->filling->batch, &process->space);
    const uint64_t address =
        sample_data_address(sample->attribute, sample->bytes + RECORD_HEADER_SIZE, recording->swap);
    sample->has_labels = sample_may_have_labels(sample->attribute, address);
    if (G_UNLIKELY(address))
        sample->data_mapping = machine_data_mapping(process, address);
}

bool pipeline_add_sample(struct recording *recording, const struct record *record, GError **error)
{
    struct batched_record *sample = begin_record(recording, record->body.at - RECORD_HEADER_SIZE);
    sample->is_sample = true;
    sample->attribute = attribute_of_record(&recording->attributes, true, &record->body);
    const struct thread *thread = find_thread(recording, sample);
    if (G_LIKELY(thread))
        note_machine(recording, thread, sample);
    else
        sample->attribute = NULL;
    return end_record(recording->pipeline, error);
}

size_t pipeline_backlog(const struct recording *recording)
{
    return recording->pipeline->backlog + recording->pipeline->filling->batch.count;
}

uintptr_t pipeline_lowest_address(const struct recording *recording)
{
    const struct batch *filling = &recording->pipeline->filling->batch;
    uintptr_t lowest = filling->count ? filling->lowest : UINTPTR_MAX;
    for (const GList *link = recording->pipeline->in_flight.head; link; link = link->next)
        lowest = MIN(lowest, ((const struct batch_job *)link->data)->batch.lowest);
    return lowest;
}
