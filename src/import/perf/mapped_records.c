#include "import/perf/mapped_records.h"

#include "import/perf/samples/pipeline.h"

/* Pages are given back a step at a time, and even inside a round that is longer than the limit. */
enum { RELEASE_STEP = 1 << 20, LONGEST_HELD = 64 << 20 };

struct mapped_reader {
    struct recording *recording;
    struct mapped_part *parts;
    size_t count;
    uint64_t total_size;
    uint64_t done_size; /* in earlier parts */
    bool is_finishing;
};

/* Without rounds, all the work comes after the last record has been queued. */
static void release_all(void *data, double share_of_queue)
{
    const struct mapped_reader *reader = data;
    for (size_t i = 0; i < reader->count; i++)
        mapped_file_release(&reader->parts[i].file, 0, reader->parts[i].file.size);
    double *progress = &reader->recording->builder->summary.progress;
    if (reader->is_finishing)
        *progress = MAX(*progress, share_of_queue);
}

struct page_window {
    uint64_t released;
    uint64_t round_start;
    uint64_t rounds;
};

/* When a round ends, all that came before it has entered the pipeline. */
static void slide_window(struct page_window *window, const struct recording *recording,
                         const struct mapped_part *part, uint64_t at, uint64_t rounds)
{
    const uint64_t in_pipeline = pipeline_lowest_address(recording) - (uintptr_t)part->file.bytes;
    const uint64_t unneeded = rounds != window->rounds ? MIN(window->round_start, in_pipeline) : at;
    if (rounds != window->rounds) {
        window->round_start = at;
        window->rounds = rounds;
    }
    if (unneeded >= window->released + RELEASE_STEP) {
        mapped_file_release(&part->file, window->released, unneeded - window->released);
        window->released = unneeded & -(uint64_t)RELEASE_STEP;
    }
}

static bool read_part(struct mapped_reader *reader, struct mapped_part *part, struct record_reader *records,
                      GError **error)
{
    struct page_window window = {0};
    uint64_t at = part->start;
    while (at < part->end && !records->damage) {
        prefetch_ahead(part->file.bytes + at, 3);
        const uint64_t left = part->end - at;
        const size_t size = left < RECORD_HEADER_SIZE ? RECORD_HEADER_SIZE
                                                      : record_reader_measure(records, part->file.bytes + at);
        uint64_t payload = 0;
        if (size && size <= left && !record_reader_take(records, part->file.bytes + at, &payload, error))
            return false;
        if (size > left || payload > left - size)
            records->damage = "it ends inside a record";
        if (records->damage)
            break;
        at += size + payload;
        if (records->rounds != window.rounds)
            reader->recording->builder->summary.progress =
                (double)(reader->done_size + at) / (double)reader->total_size;
        if (records->rounds != window.rounds || at - window.released > LONGEST_HELD)
            slide_window(&window, reader->recording, part, at, records->rounds);
    }
    record_reader_finish(records);
    part->stopped_at = at;
    part->damage = records->damage;
    reader->done_size += part->end;
    return true;
}

bool mapped_records_read(struct recording *recording, struct mapped_part *parts, size_t count, GError **error)
{
    struct mapped_reader reader = {recording, parts, .count = count};
    for (size_t i = 0; i < count; i++)
        reader.total_size += parts[i].end;
    recording->builder->summary.progress = 0;
    struct record_order order = {recording, .on_progress = release_all, .reader = &reader};
    bool succeeded = true;
    for (size_t i = 0; succeeded && i < count; i++) {
        struct record_reader records = {&order, .ignores_rounds = count > 1};
        succeeded = read_part(&reader, &parts[i], &records, error);
        record_reader_deinit(&records);
    }
    reader.is_finishing = true;
    succeeded = succeeded && record_order_flush(&order, error);
    record_order_deinit(&order);
    release_all(&reader, 1);
    return succeeded;
}
