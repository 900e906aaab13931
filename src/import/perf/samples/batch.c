#include "import/perf/samples/batch.h"

#include <wchar.h>

enum { FAR_AHEAD = 8, NEAR_AHEAD = 4, PREFETCHED_LINES = 4, RECENT_CHAINS = 64, FIRST_DRAFTS = 1 << 16 };

void batch_deinit(struct batch *batch)
{
    batch_clear(batch);
    g_free(batch->drafts);
    g_free(batch->frames);
}

void batch_clear(struct batch *batch)
{
    while (batch->space_count)
        address_space_clear(&batch->spaces[--batch->space_count]);
    address_space_clear(&batch->kernel_space);
    batch->count = 0;
    batch->size = 0;
}

uint8_t batch_keep_space(struct batch *batch, const struct address_space *space)
{
    uint8_t *recent = &batch->recent_spaces[space->stamp % RECENT_SPACES];
    if (G_LIKELY(batch->spaces[*recent].stamp == space->stamp && batch->spaces[*recent].pid == space->pid))
        return *recent;
    *recent = (uint8_t)batch->space_count++;
    batch->spaces[*recent].pid = space->pid;
    address_space_copy(&batch->spaces[*recent], space);
    return *recent;
}

bool batched_record_parse(const struct batched_record *record, bool swap, struct raw_sample *raw,
                          enum cpu_mode *mode)
{
    const struct attribute *attribute = record->attribute;
    const struct record whole = record_at(record->bytes, swap);
    *mode = whole.misc & MISC_MODE_MASK;
    if (!attribute || !raw_sample_parse(attribute, &whole.body, raw))
        return false;
    if (G_LIKELY(!attribute->is_off_cpu) || !(attribute->sample_fields & SAMPLE_RAW))
        return true;
    *mode = MODE_USER;
    return raw_sample_unpack_off_cpu(raw);
}

/* A leaf is the stack's rarest frame, so its draft is seldom in the processor's cache. A wrong guess costs
 * nothing. */
static void prefetch_leaf(const struct batch *batch, const struct recording *recording,
                          const struct batched_record *record)
{
    if (!record->attribute || !(record->attribute->sample_fields & SAMPLE_IP))
        return;
    const uint64_t ip = load_u64(record->bytes + RECORD_HEADER_SIZE + record->attribute->offsets.ip, false);
    const struct mapping *mapping = &batch->spaces[record->space].last_found;
    if ((int64_t)ip < 0)
        shared_map_prefetch(&recording->kernel->drafts, ip);
    else if (mapping->object)
        shared_map_prefetch(&mapping->object->drafts, ip + mapping->bias);
}

static void prefetch_records(const struct batch *batch, const struct recording *recording, uint32_t index)
{
    if (index + FAR_AHEAD >= batch->count)
        return;
    for (size_t line = 0; line < PREFETCHED_LINES; line++)
        prefetch(batch->records[index + FAR_AHEAD].bytes + line * CACHE_LINE_SIZE);
    const struct batched_record *near = &batch->records[index + NEAR_AHEAD];
    prefetch_leaf(batch, recording, near);
    /* A stack dump's length comes after it. */
    prefetch(near->bytes + record_size(near->bytes, recording->swap) - 2 * sizeof(uint64_t));
}

struct recent_thread {
    uint8_t space;
    struct outer_callers callers;
};

static void make_room_for_stack(struct batch *batch, size_t used, struct recent_thread *recent)
{
    if (G_LIKELY(used + MAX_STACK_FRAMES <= batch->draft_capacity))
        return;
    batch->draft_capacity = 2 * used + MAX_STACK_FRAMES + FIRST_DRAFTS;
    batch->drafts = g_renew(frame_id, batch->drafts, batch->draft_capacity);
    batch->frames = g_renew(frame_id, batch->frames, batch->draft_capacity);
    memset(recent, 0, RECENT_CHAINS * sizeof *recent);
}

static struct outer_callers *find_earlier_callers(struct recent_thread *recent, int32_t tid, uint8_t space)
{
    struct recent_thread *thread = &recent[(uint32_t)tid % RECENT_CHAINS];
    if (thread->space != space)
        *thread = (struct recent_thread){.space = space};
    return &thread->callers;
}

static inline void take_fields(struct drafted_sample *drafted, const struct raw_sample *raw)
{
    drafted->time = raw->time;
    drafted->period = raw->period;
    drafted->pid = raw->pid;
    drafted->tid = raw->tid;
    drafted->cpu = raw->cpu;
}

static size_t find_unsettled(const struct batch *batch, size_t start, size_t end)
{
    _Static_assert(sizeof(wchar_t) == sizeof(frame_id), "wmemchr can search frames");
    const wchar_t *frames = (const wchar_t *)batch->frames;
    const wchar_t *found = wmemchr(frames + start, (wchar_t)UNSETTLED_FRAME.index, end - start);
    return found ? (size_t)(found - frames) : end;
}

/* Most samples hold only frames that earlier ones had. Settling those here spares the loader thread. All are
 * looked up in one loop, so that the cache misses overlap. */
static void settle_plain_samples(struct batch *batch, size_t draft_count)
{
    settled_drafts_look_up(batch->settled, batch->drafts, draft_count, batch->frames);
    size_t end = 0;
    size_t unsettled = find_unsettled(batch, 0, draft_count);
    for (uint32_t i = 0; i < batch->count; i++) {
        struct drafted_sample *drafted = &batch->samples[i];
        const struct stack_shape *shape = &drafted->shape;
        if (drafted->state != DRAFT_DONE)
            continue;
        end += shape->depth;
        if (unsettled < end)
            unsettled = find_unsettled(batch, end, draft_count);
        else if (shape->depth && !shape->chain_length && !shape->is_deferred &&
                 !batched_record_has_extras(&batch->records[i]))
            drafted->state = DRAFT_SETTLED;
    }
}

void batch_draft(struct batch *batch, struct recording *recording, struct stack_tools *tools)
{
    const bool swap = recording->swap;
    struct stack stack = {{recording, .kernel_space = &batch->kernel_space}, .tools = tools};
    struct recent_thread recent[RECENT_CHAINS] = {0};
    size_t used = 0;
    for (uint32_t i = 0; i < batch->count; i++) {
        prefetch_records(batch, recording, i);
        const struct batched_record *record = &batch->records[i];
        struct drafted_sample *drafted = &batch->samples[i];
        struct raw_sample raw;
        enum cpu_mode mode;
        if (!batched_record_parse(record, swap, &raw, &mode)) {
            drafted->state = DRAFT_UNREADABLE;
            continue;
        }
        take_fields(drafted, &raw);
        stack.shape = &drafted->shape;
        stack.lookup.user_space = &batch->spaces[record->space];
        stack.lookup.lacks_module = false;
        make_room_for_stack(batch, used, recent);
        stack.frames = batch->drafts + used;
        stack.earlier = find_earlier_callers(recent, raw.tid, record->space);
        prefetch_for_writing((char *)drafted + PREFETCH_LEAD);
        prefetch_for_writing((char *)stack.frames + PREFETCH_LEAD);
        stack.longest_chain = record->longest_chain;
        stack_draft(&stack, record->attribute, &raw, mode);
        drafted->state = stack.lookup.lacks_module ? DRAFT_LACKS_MODULE : DRAFT_DONE;
        used += stack.lookup.lacks_module ? 0 : drafted->shape.depth;
    }
    if (used)
        settle_plain_samples(batch, used);
}
