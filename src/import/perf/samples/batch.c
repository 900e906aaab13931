#include "import/perf/samples/batch.h"

enum { FAR_AHEAD = 8, NEAR_AHEAD = 4, PREFETCHED_LINES = 4 };

void batch_deinit(struct batch *batch)
{
    batch_clear(batch);
    g_free(batch->drafts);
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
    prefetch_leaf(batch, recording, &batch->records[index + NEAR_AHEAD]);
}

static frame_id *room_for_stack(struct batch *batch, size_t used)
{
    if (G_UNLIKELY(used + MAX_STACK_FRAMES > batch->draft_capacity)) {
        batch->draft_capacity = 2 * (used + MAX_STACK_FRAMES);
        batch->drafts = g_renew(frame_id, batch->drafts, batch->draft_capacity);
    }
    return batch->drafts + used;
}

void batch_draft(struct batch *batch, struct recording *recording, struct stack_tools *tools)
{
    const bool swap = recording->swap;
    struct stack stack = {{recording, .kernel_space = &batch->kernel_space}, .tools = tools};
    size_t used = 0;
    for (uint32_t i = 0; i < batch->count; i++) {
        prefetch_records(batch, recording, i);
        const struct batched_record *record = &batch->records[i];
        struct raw_sample raw;
        enum cpu_mode mode;
        if (!batched_record_parse(record, swap, &raw, &mode)) {
            batch->samples[i].state = DRAFT_UNREADABLE;
            continue;
        }
        stack.lookup.user_space = &batch->spaces[record->space];
        stack.lookup.lacks_module = false;
        stack.frames = room_for_stack(batch, used);
        stack.longest_chain = record->longest_chain;
        stack_draft(&stack, record->attribute, &raw, mode);
        const enum draft_state state = stack.lookup.lacks_module ? DRAFT_LACKS_MODULE : DRAFT_DONE;
        batch->samples[i] =
            (struct drafted_sample){raw.time, raw.period, raw.pid, raw.tid, raw.cpu, state, stack.shape};
        used += state == DRAFT_DONE ? stack.shape.depth : 0;
    }
}
