#include "import/perf/dispatch.h"

#include "import/perf/features.h"
#include "import/perf/hybrid.h"
#include "import/perf/labels/sample_labels.h"
#include "import/perf/machine/machine.h"
#include "import/perf/roles.h"
#include "import/perf/samples/pipeline.h"
#include "import/perf/samples/samples.h"
#include "import/perf/waits/waits.h"

#include <inttypes.h>

enum { UPDATE_NAME = 2, THREAD_NAME_SIZE = 16 };

static bool finish_other_record(struct recording *recording, const struct record *record, uint64_t time,
                                GError **error)
{
    const bool is_timed = time && time < TIME_OF_OFF_CPU_SUMS;
    if (is_timed)
        activity_reach_time(&recording->activity, time);
    if (is_timed && recording->waits)
        waits_take_record(recording, record, time);
    if (record->type == RECORD_CALLCHAIN_DEFERRED &&
        !samples_complete_deferred(recording, record->body, error))
        return false;
    return !is_timed || !recording->waits || waits_settle(recording, error);
}

void dispatch_begin(struct recording *recording, const struct importer *importer, bool swap)
{
    recording_init(recording, importer, swap);
    machine_boot(recording);
    samples_init(recording);
    recording->pipeline = pipeline_new(recording, finish_other_record);
}

void dispatch_end(struct recording *recording)
{
    pipeline_free(recording->pipeline);
    g_clear_pointer(&recording->waits, waits_free);
    samples_deinit(recording);
    recording_deinit(recording);
}

static void read_attribute(struct recording *recording, struct cursor body)
{
    struct cursor start = body;
    cursor_u32(&start);
    const uint32_t size = cursor_u32(&start);
    const struct cursor layout = cursor_slice(&body, size ? size : SMALLEST_ATTRIBUTE);
    if (layout.failed || cursor_left(&layout) < SMALLEST_ATTRIBUTE) {
        recording->unreadable_records++;
        return;
    }
    attribute_table_add(&recording->attributes, layout, body);
}

static void read_event_update(struct recording *recording, struct cursor body)
{
    const uint64_t what = cursor_u64(&body);
    struct attribute *attribute = attribute_with_id(&recording->attributes, cursor_u64(&body));
    if (what == UPDATE_NAME && attribute)
        attribute_set_name(attribute, (const char *)body.at, cursor_left(&body));
}

static void read_thread_map(struct recording *recording, struct cursor body)
{
    for (uint64_t count = cursor_u64(&body); count && cursor_left(&body); count--) {
        const int32_t tid = (int32_t)cursor_u64(&body);
        cursor_take(&body, THREAD_NAME_SIZE);
        if (tid < 0)
            recording->is_machine_wide = true;
        else
            key_map_set(&recording->recorded_threads, (uint32_t)tid, 0);
    }
}

void dispatch_description(struct recording *recording, const struct record *record)
{
    pipeline_catch_up(recording);
    struct cursor body = record->body;
    if (record->type == RECORD_ATTR) {
        read_attribute(recording, body);
    } else if (record->type == RECORD_EVENT_TYPE) {
        features_read_event_type(recording, body);
    } else if (record->type == RECORD_EVENT_UPDATE) {
        read_event_update(recording, body);
    } else if (record->type == RECORD_THREAD_MAP) {
        read_thread_map(recording, body);
    } else if (record->type == RECORD_BUILD_ID) {
        features_read_build_id(recording, record);
    } else if (record->type == RECORD_FEATURE) {
        const uint64_t feature = cursor_u64(&body);
        features_read(recording, feature, body);
    }
}

bool dispatch_declare_events(struct recording *recording, GError **error)
{
    pipeline_catch_up(recording);
    features_declare_events(recording);
    hybrid_declare_sums(&recording->attributes, recording->settled_events, recording->builder);
    roles_assign(recording, recording->settled_events);
    if (recording->attributes.records_switches && !recording->waits)
        waits_begin(recording);
    recording->settled_events = recording->attributes.declared;
    return !attribute_table_is_ambiguous(&recording->attributes) ||
           error_set(error,
                     "it has several events, and the tables that say which one a sample belongs to are gone");
}

/* Recent perfs report the same losses twice, in both kinds of record. */
static void note_losses(const struct recording *recording)
{
    const uint64_t lost = MAX(recording->lost_records, recording->lost_samples);
    const double share = (double)lost / ((double)lost + (double)recording->samples);
    if (lost && share >= 0.01)
        builder_set_fault(recording->builder, "lost-samples",
                          "%" PRIu64
                          " samples (%.1f%%) were lost while recording. Record with larger buffers "
                          "(perf's -m 1024), a lower rate (-F) or smaller stack dumps.",
                          lost, 100 * share);
}

static void measure_run(struct recording *recording)
{
    struct activity *activity = &recording->activity;
    if (recording->first_time && recording->first_time <= recording->last_time &&
        recording->last_time < TIME_OF_OFF_CPU_SUMS)
        activity_widen(activity, (struct time_range){recording->first_time, recording->last_time});
    if (recording->importer->is_live)
        return;
    struct input *input = builder_input(recording->builder);
    input->run_time = activity->end - activity->start;
    input->busy_time = activity->processor_time;
}

/* An idle machine is no waiting program, and lost samples are no gaps. */
static void note_waiting(struct recording *recording)
{
    struct activity *activity = &recording->activity;
    if (!recording->clock || recording->prefers_wall_time || recording->is_machine_wide ||
        recording->has_idle_samples || recording->lost_records || recording->lost_samples ||
        recording->clock->excludes_user || !(recording->clock->sample_fields & SAMPLE_TIME) ||
        !attribute_clock_period(recording->clock, 1))
        return;
    activity_add_note(activity, recording->builder, recording->clock->excludes_kernel,
                      recording->waits != NULL);
}

static void apply_other_record(struct recording *recording, const struct record *record)
{
    struct cursor body = record->body;
    switch (record->type) {
    case RECORD_CALLCHAIN_DEFERRED:
        recording->defers_chains = true;
        break;
    case RECORD_LOST:
        cursor_u64(&body);
        recording->lost_records += cursor_u64(&body);
        break;
    case RECORD_LOST_SAMPLES:
        recording->lost_samples += record->misc & MISC_LOST_TO_FILTER ? 0 : cursor_u64(&body);
        break;
    case RECORD_CGROUP:
        recording->unreadable_records += !sample_labels_add_cgroup(recording->labels, body);
        break;
    default:
        recording->unreadable_records += !machine_apply(recording, record);
    }
}

/* Whether the pipeline's last stage reads what such a record changes. For most recordings it reads nothing
 * but what it was handed. Waits and deferred call chains ask the machine itself. */
static bool must_catch_up_before(const struct recording *recording, uint32_t type)
{
    switch (type) {
    case RECORD_COMM:
    case RECORD_FORK:
    case RECORD_EXIT:
        return recording->waits || recording->defers_chains;
    case RECORD_MMAP:
    case RECORD_MMAP2:
        return recording->defers_chains;
    default:
        return type == RECORD_CGROUP;
    }
}

bool dispatch_preview_other(struct recording *recording, const struct record *record, GError **error)
{
    /* A loss changes how the waits around it are counted. */
    if (record->type == RECORD_LOST && recording->waits)
        pipeline_catch_up(recording);
    recording->attributes.records_switches |=
        record->type == RECORD_SWITCH || record->type == RECORD_SWITCH_CPU_WIDE;
    return recording->waits || !recording->attributes.records_switches ||
           dispatch_declare_events(recording, error);
}

bool dispatch_record(struct recording *recording, const uint8_t *bytes, uint64_t time, GError **error)
{
    const struct record record = record_at(bytes, recording->swap);
    if (G_LIKELY(record.type == RECORD_SAMPLE))
        return dispatch_expect_sample(recording, error) && pipeline_add_sample(recording, &record, error);
    if (!pipeline_add_other(recording, bytes, time, error))
        return false;
    if (must_catch_up_before(recording, record.type))
        pipeline_catch_up(recording);
    apply_other_record(recording, &record);
    return true;
}

bool dispatch_idle(struct recording *recording, GError **error)
{
    if (recording->attributes.records_switches && !dispatch_expect_sample(recording, error))
        return false;
    return pipeline_flush(recording, error) && (!recording->waits || waits_pass_idle_time(recording, error));
}

bool dispatch_finish(struct recording *recording, GError **error)
{
    if (!pipeline_flush(recording, error))
        return false;
    features_declare_events(recording);
    if (recording->attributes.records_switches && !dispatch_expect_sample(recording, error))
        return false;
    if (!samples_release_deferred(recording, error) || (recording->waits && !waits_finish(recording, error)))
        return false;
    measure_run(recording);
    note_waiting(recording);
    note_losses(recording);
    if (recording->unreadable_records)
        builder_set_fault(recording->builder, "unreadable-records",
                          "%" PRIu64 " records are damaged or belong to no event, and are left out; %" PRIu64
                          " samples were read. Copy or record the file again.",
                          recording->unreadable_records, recording->samples);
    return true;
}
