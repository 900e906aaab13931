#include "symbolize/frame_calls.h"

#include "base/compare.h"
#include "binary/calls.h"

enum { CALLS_PER_JOB = 8192 };

struct wanted_call {
    frame_id frame;
    module_id module;
    uint64_t address;
};

struct call_job {
    struct job job;
    struct frame_calls *calls;
    struct binary *binary;
    module_id module;
    uint32_t count;
    frame_id *frames;
    struct call_site sites[];
};

void frame_calls_init(struct frame_calls *calls, struct symbolizer *symbolizer)
{
    *calls =
        (struct frame_calls){symbolizer, .by_frame = g_array_new(FALSE, FALSE, sizeof(struct frame_call)),
                             .wanted = g_array_new(FALSE, FALSE, sizeof(struct wanted_call))};
    tuple_table_init(&calls->codes, sizeof(struct numbered_code), sizeof(struct numbered_code));
}

void frame_calls_deinit(struct frame_calls *calls)
{
    tuple_table_deinit(&calls->codes);
    g_array_unref(calls->by_frame);
    g_array_unref(calls->wanted);
}

void frame_calls_follow_symbols(struct frame_calls *calls)
{
    frame_id frame = {calls->by_frame->len};
    for (g_array_set_size(calls->by_frame, calls->symbolizer->symbols->frame_count);
         frame.index < calls->by_frame->len; frame.index++)
        *frame_calls_at(calls, frame) = (struct frame_call){CODE_UNNUMBERED, CALLEE_UNASKED};
}

static uint32_t number_code(struct frame_calls *calls, module_id module, uint64_t start)
{
    return tuple_table_intern(&calls->codes, &(struct numbered_code){start, module.index}, NULL);
}

bool frame_calls_find_own(struct frame_calls *calls, frame_id frame)
{
    struct frame_call *call = frame_calls_at(calls, frame);
    const struct frame_symbols *symbols = calls->symbolizer->symbols;
    if (call->own == CODE_UNNUMBERED && symbolizer_has_named(calls->symbolizer, frame))
        call->own = number_code(calls, profile_frame(symbols->profile, frame)->module,
                                symbols->address_of_frame[frame.index].symbol_start);
    return call->own != CODE_UNNUMBERED;
}

/* The kernel is left out: it patches its calls as it runs, and its stacks do not say where an interrupt came.
 */
static bool has_readable_call(const struct profile *profile, const struct frame *frame)
{
    return !frame->input_levels && profile_module(profile, frame->module)->kind == CODE_FILE;
}

bool frame_calls_find_callee(struct frame_calls *calls, frame_id id)
{
    struct frame_call *call = frame_calls_at(calls, id);
    if (call->callee != CALLEE_UNASKED)
        return call->callee != CALLEE_ASKED;
    const struct frame_symbols *symbols = calls->symbolizer->symbols;
    const struct frame *frame = profile_frame(symbols->profile, id);
    if (!has_readable_call(symbols->profile, frame)) {
        call->callee = CALLEE_NONE;
    } else if (symbolizer_has_named(calls->symbolizer, id)) {
        const struct wanted_call wanted = {id, frame->module, symbols->address_of_frame[id.index].address};
        g_array_append_vals(calls->wanted, &wanted, 1);
        call->callee = CALLEE_ASKED;
    }
    return call->callee == CALLEE_NONE;
}

static void read_calls(struct job *job)
{
    struct call_job *read = (struct call_job *)job;
    if (read->binary)
        binary_find_callees(read->binary, read->sites, read->count);
}

static void record_calls(struct job *job, bool has_run)
{
    g_autofree struct call_job *read = (struct call_job *)job;
    g_autofree frame_id *frames = read->frames;
    read->calls->jobs_awaited--;
    read->calls->version++;
    for (uint32_t i = 0; has_run && i < read->count; i++)
        frame_calls_at(read->calls, frames[i])->callee =
            read->sites[i].callee ? number_code(read->calls, read->module, read->sites[i].callee)
                                  : CALLEE_NONE;
}

static void submit_job(struct frame_calls *calls, const struct wanted_call *wanted, uint32_t count)
{
    struct call_job *job = g_malloc(sizeof *job + count * sizeof *job->sites);
    *job = (struct call_job){{read_calls, record_calls},
                             calls,
                             binary_set_get(calls->symbolizer->binaries, wanted->module),
                             wanted->module,
                             count,
                             g_new(frame_id, count)};
    for (uint32_t i = 0; i < count; i++) {
        job->frames[i] = wanted[i].frame;
        job->sites[i] = (struct call_site){.address = wanted[i].address};
    }
    calls->jobs_awaited++;
    worker_pool_submit(calls->symbolizer->workers, &job->job, AT_ONCE);
}

static int compare_wanted(const void *left_call, const void *right_call)
{
    const struct wanted_call *left = left_call;
    const struct wanted_call *right = right_call;
    const int order = COMPARE(left->module.index, right->module.index);
    return order ? order : COMPARE(left->address, right->address);
}

void frame_calls_dispatch(struct frame_calls *calls)
{
    g_array_sort(calls->wanted, compare_wanted);
    const struct wanted_call *wanted = (const struct wanted_call *)calls->wanted->data;
    for (uint32_t first = 0, count; first < calls->wanted->len; first += count) {
        count = 1;
        while (count < CALLS_PER_JOB && first + count < calls->wanted->len &&
               wanted[first + count].module.index == wanted[first].module.index)
            count++;
        submit_job(calls, wanted + first, count);
    }
    g_array_set_size(calls->wanted, 0);
}
