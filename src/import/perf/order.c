#include "import/perf/order.h"

#include "import/perf/dispatch.h"
#include "import/perf/machine/machine.h"
#include "import/perf/sample_layout.h"
#include "import/perf/samples/chain_limit.h"
#include "import/perf/samples/pipeline.h"
#include "import/perf/waits/waits.h"

enum { BYTES_PER_PROGRESS = 32 << 20, PREFETCHED_RECORDS = 16 };

static const uint8_t *copy_of_record(struct record_order *order, const uint8_t *bytes)
{
    return record_copies_add(&order->copies, bytes, record_size(bytes, order->recording->swap));
}

/* Keeps the copies of the records that have just been dispatched. Those that have left the pipeline are
 * released once they are the greater part, so that moving the rest costs little. */
static void retire_copies(struct record_order *order, const struct queued_record *records, size_t count)
{
    GPtrArray *dispatched = order->dispatched = order->dispatched ?: g_ptr_array_new();
    for (size_t i = 0; i < count; i++)
        g_ptr_array_add(dispatched, (void *)records[i].bytes);
    const size_t backlog = pipeline_backlog(order->recording);
    if (dispatched->len <= 2 * backlog)
        return;
    const guint done = dispatched->len - (guint)backlog;
    for (guint i = 0; i < done; i++)
        record_copies_release(&order->copies, dispatched->pdata[i]);
    g_ptr_array_remove_range(dispatched, 0, done);
}

static void drop_oldest(struct record_order *order, size_t count)
{
    if (order->copies_records)
        retire_copies(order, order->records, count);
    order->count -= count;
    if (count)
        memmove(order->records, order->records + count, order->count * sizeof *order->records);
}

void record_order_deinit(struct record_order *order)
{
    pipeline_catch_up(order->recording);
    drop_oldest(order, order->count);
    g_clear_pointer(&order->dispatched, g_ptr_array_unref);
    record_copies_deinit(&order->copies);
    g_free(order->records);
    g_free(order->spare);
}

static bool apply_at_once(struct record_order *order, const uint8_t *bytes, GError **error)
{
    const struct queued_record record = {.bytes =
                                             order->copies_records ? copy_of_record(order, bytes) : bytes};
    const bool succeeded = dispatch_record(order->recording, record.bytes, 0, error);
    if (order->copies_records)
        retire_copies(order, &record, 1);
    return succeeded;
}

void record_order_start_copying(struct record_order *order)
{
    for (size_t i = 0; !order->copies_records && i < order->count; i++)
        order->records[i].bytes = copy_of_record(order, order->records[i].bytes);
    order->copies_records = true;
}

bool record_order_add(struct record_order *order, const uint8_t *bytes, GError **error)
{
    const struct record record = record_at(bytes, order->recording->swap);
    const bool is_sample = record.type == RECORD_SAMPLE;
    /* A pipe's ids may be only in the feature that names the events. */
    if (is_sample && !dispatch_expect_sample(order->recording, error))
        return false;
    const struct attribute *attribute =
        attribute_of_record(&order->recording->attributes, is_sample, &record.body);
    const uint64_t time = !attribute  ? 0
                          : is_sample ? sample_time(attribute, &record.body)
                                      : trailer_read(attribute, &record.body).time;
    if (is_sample && attribute)
        chain_limit_preview(order->recording, attribute, &record.body);
    if (time == 0 || time == UINT64_MAX)
        return apply_at_once(order, bytes, error);
    if (!is_sample && !dispatch_preview_other(order->recording, &record, error))
        return false;
    if (G_UNLIKELY(order->recording->waits))
        waits_preview(order->recording, attribute, &record, time);
    if (order->count == order->capacity) {
        order->capacity = MAX(order->capacity * 2, 1024);
        order->records = g_renew(struct queued_record, order->records, order->capacity);
        order->spare = g_renew(struct queued_record, order->spare, order->capacity);
    }
    order->records[order->count++] =
        (struct queued_record){time, order->copies_records ? copy_of_record(order, bytes) : bytes};
    order->newest = MAX(order->newest, time);
    return true;
}

static size_t end_of_run(const struct queued_record *records, size_t start, size_t count)
{
    size_t end = MIN(start + 1, count);
    while (end < count && records[end - 1].time <= records[end].time)
        end++;
    return end;
}

static void merge_runs(const struct queued_record *from, size_t start, size_t middle, size_t end,
                       struct queued_record *to)
{
    size_t left = start;
    size_t right = middle;
    for (to += start; left < middle && right < end; to++) {
        const bool takes_right = from[right].time < from[left].time;
        *to = from[takes_right ? right : left];
        right += takes_right;
        left += !takes_right;
    }
    to = mempcpy(to, from + left, (middle - left) * sizeof *to);
    memcpy(to, from + right, (end - right) * sizeof *to);
}

/* Each buffer's records are in order already, so merging those runs takes a pass or two. It is stable. */
static void sort_by_time(struct record_order *order)
{
    for (size_t runs = 2; runs > 1;) {
        runs = 0;
        for (size_t start = 0, end; start < order->count; start = end, runs++) {
            const size_t middle = end_of_run(order->records, start, order->count);
            end = end_of_run(order->records, middle, order->count);
            merge_runs(order->records, start, middle, end, order->spare);
        }
        struct queued_record *merged = order->spare;
        order->spare = order->records;
        order->records = merged;
    }
}

static bool apply_until(struct record_order *order, uint64_t time, GError **error)
{
    sort_by_time(order);
    bool succeeded = true;
    size_t applied = 0;
    size_t bytes = 0;
    for (; succeeded && applied < order->count && order->records[applied].time <= time; applied++) {
        if (applied + PREFETCHED_RECORDS < order->count)
            prefetch(order->records[applied + PREFETCHED_RECORDS].bytes + RECORD_HEADER_SIZE);
        const struct queued_record record = order->records[applied];
        machine_reach_time(order->recording, record.time);
        succeeded = dispatch_record(order->recording, record.bytes, record.time, error);
        bytes += record_size(record.bytes, order->recording->swap);
        if (bytes > BYTES_PER_PROGRESS && order->on_progress) {
            order->on_progress(order->reader, (double)applied / (double)order->count);
            bytes = 0;
        }
    }
    if (!succeeded)
        pipeline_catch_up(order->recording);
    drop_oldest(order, applied);
    return succeeded;
}

bool record_order_finish_round(struct record_order *order, GError **error)
{
    const uint64_t settled = order->newest_of_last_round;
    order->newest_of_last_round = order->newest;
    return apply_until(order, settled, error);
}

bool record_order_flush(struct record_order *order, GError **error)
{
    return apply_until(order, UINT64_MAX, error) && pipeline_flush(order->recording, error);
}

bool record_order_flush_idle(struct record_order *order, GError **error)
{
    return record_order_flush(order, error) && dispatch_idle(order->recording, error);
}
