#include "symbolize/frame_calls.h"

#include "binary/calls.h"

struct wanted_call {
    struct binary *binary;
    uint64_t address; /* of the call and, once that is read, of its callee */
    frame_id frame;
    module_id module;
};

struct call_job {
    struct job job;
    struct frame_calls *calls;
    GArray *wanted;
};

void frame_calls_init(struct frame_calls *calls, struct symbolizer *symbolizer)
{
    *calls = (struct frame_calls){symbolizer, .tags = g_array_new(FALSE, FALSE, sizeof(struct frame_tags)),
                                  .callees = g_array_new(FALSE, FALSE, sizeof(uint64_t)),
                                  .unnamed = g_array_new(FALSE, FALSE, sizeof(frame_id)),
                                  .wanted = g_array_new(FALSE, FALSE, sizeof(struct wanted_call))};
}

void frame_calls_deinit(struct frame_calls *calls)
{
    g_array_unref(calls->tags);
    g_array_unref(calls->callees);
    g_array_unref(calls->unnamed);
    g_array_unref(calls->wanted);
}

/* Tags of one module differ. Where those of two modules are equal by chance, a frame is not inferred. */
static uint32_t tag_of(module_id module, uint64_t start)
{
    return (uint32_t)(start + module.index * 0x9e3779b1ULL) & INT32_MAX;
}

static void read_calls(struct job *job)
{
    const GArray *calls = ((struct call_job *)job)->wanted;
    g_autoptr(GHashTable) binaries = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < calls->len; i++) {
        struct wanted_call *call = &g_array_index(calls, struct wanted_call, i);
        call->address = call->binary ? binary_find_callee(call->binary, call->address) : 0;
        if (call->binary && (!i || call->binary != call[-1].binary))
            g_hash_table_add(binaries, call->binary);
    }
    GHashTableIter iterator;
    void *binary;
    for (g_hash_table_iter_init(&iterator, binaries); g_hash_table_iter_next(&iterator, &binary, NULL);)
        binary_release_code(binary);
}

static void record_calls(struct job *job, bool has_run)
{
    g_autofree struct call_job *read = (struct call_job *)job;
    g_autoptr(GArray) wanted = read->wanted;
    read->calls->jobs_awaited--;
    read->calls->version++;
    for (guint i = 0; has_run && i < wanted->len; i++) {
        const struct wanted_call *call = &g_array_index(wanted, struct wanted_call, i);
        g_array_index(read->calls->callees, uint64_t, call->frame.index) = call->address;
        frame_calls_tags(read->calls, call->frame)->callee =
            call->address ? tag_of(call->module, call->address) : CALLEE_NONE;
    }
}

/* The kernel's calls are not read: it patches them as it runs, and its stacks do not say where an interrupt
 * came. */
static void take_frame(struct frame_calls *calls, frame_id id)
{
    const struct frame_symbols *symbols = calls->symbolizer->symbols;
    const struct frame *frame = profile_frame(symbols->profile, id);
    const struct code_source *module = profile_module(symbols->profile, frame->module);
    const bool may_call =
        !frame->input_levels && !frame->is_inferred && module->kind == CODE_FILE && !module->saved;
    calls->has_code |= may_call;
    struct frame_tags *tags = frame_calls_tags(calls, id);
    *tags = (struct frame_tags){OWN_UNKNOWN, may_call ? CALLEE_UNKNOWN : CALLEE_NONE};
    if (!symbolizer_has_named(calls->symbolizer, id)) {
        g_array_append_val(calls->unnamed, id);
        return;
    }
    *tags = (struct frame_tags){frame->input_levels
                                    ? OWN_NONE
                                    : tag_of(frame->module, symbols->address_of_frame[id.index].symbol_start),
                                may_call ? CALLEE_UNASKED : CALLEE_NONE};
}

static void retry_unnamed(struct frame_calls *calls)
{
    g_autoptr(GArray) unnamed = calls->unnamed;
    calls->unnamed = g_array_new(FALSE, FALSE, sizeof(frame_id));
    for (guint i = 0; i < unnamed->len; i++)
        take_frame(calls, g_array_index(unnamed, frame_id, i));
    calls->version += calls->unnamed->len < unnamed->len;
    calls->naming_version = calls->symbolizer->symbols->naming_version;
}

void frame_calls_update(struct frame_calls *calls)
{
    const struct frame_symbols *symbols = calls->symbolizer->symbols;
    if (calls->naming_version != symbols->naming_version)
        retry_unnamed(calls);
    frame_id frame = {calls->tags->len};
    g_array_set_size(calls->tags, symbols->frame_count);
    g_array_set_size(calls->callees, symbols->frame_count);
    for (; frame.index < symbols->frame_count; frame.index++)
        take_frame(calls, frame);
}

static void want_call(struct frame_calls *calls, frame_id id)
{
    const struct frame_symbols *symbols = calls->symbolizer->symbols;
    const module_id module = profile_frame(symbols->profile, id)->module;
    const struct wanted_call call = {symbolizer_binary(calls->symbolizer, module),
                                     symbols->address_of_frame[id.index].address, id, module};
    g_array_append_val(calls->wanted, call);
    frame_calls_tags(calls, id)->callee = CALLEE_UNKNOWN;
}

void frame_calls_want(struct frame_calls *calls, const frame_id *frames, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (frame_calls_tags(calls, frames[i])->callee == CALLEE_UNASKED)
            want_call(calls, frames[i]);
}

void frame_calls_dispatch(struct frame_calls *calls)
{
    if (!calls->wanted->len)
        return;
    const struct call_job job = {{read_calls, record_calls}, calls, calls->wanted};
    calls->wanted = g_array_new(FALSE, FALSE, sizeof(struct wanted_call));
    calls->jobs_awaited++;
    worker_pool_submit(calls->symbolizer->workers, g_memdup2(&job, sizeof job), AT_ONCE);
}
