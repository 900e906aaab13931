#include "output/info/inventory.h"

#include "base/compare.h"
#include "base/containers/key_map.h"

static int compare_threads(const void *left, const void *right)
{
    return COMPARE(((const struct thread_entry *)right)->samples,
                   ((const struct thread_entry *)left)->samples);
}

static int compare_modules(const void *left, const void *right)
{
    return COMPARE(((const struct module_entry *)right)->samples,
                   ((const struct module_entry *)left)->samples);
}

/* 0 for a sample that is another form of a recorded one. */
static uint64_t recorded_samples(const struct snapshot *snapshot, const struct context *context)
{
    return context->flags & CONTEXT_HISTORY || summary_event(&snapshot->summary, context->event)->is_derived
               ? 0
               : context_sample_count(context);
}

GArray *inventory_threads(const struct snapshot *snapshot)
{
    GArray *threads = g_array_new(FALSE, FALSE, sizeof(struct thread_entry));
    struct key_map index_of_thread = {0};
    for (uint32_t i = 0; i < snapshot->sample_count; i++) {
        const struct context *context =
            store_context(snapshot->store, store_sample(snapshot->store, i)->context);
        if (!recorded_samples(snapshot, context) || (!context->comm && context->tid == UNKNOWN_NUMBER))
            continue;
        const uint32_t index =
            key_map_number(&index_of_thread, (uint64_t)context->input << 32 | (uint32_t)context->tid);
        if (index == threads->len)
            g_array_append_vals(threads,
                                &(struct thread_entry){context->input, context->tid, .pid = context->pid}, 1);
        g_array_index(threads, struct thread_entry, index).comm = context->comm;
        g_array_index(threads, struct thread_entry, index).samples += recorded_samples(snapshot, context);
    }
    key_map_deinit(&index_of_thread);
    g_array_sort(threads, compare_threads);
    return threads;
}

GArray *inventory_modules(struct workspace *workspace)
{
    const struct snapshot *snapshot = workspace->snapshot;
    GArray *modules =
        g_array_set_size(g_array_new(FALSE, TRUE, sizeof(struct module_entry)), snapshot->module_count);
    struct module_entry *entries = (struct module_entry *)modules->data;
    for (uint32_t i = 0; i < snapshot->sample_count; i++) {
        const struct sample *sample = store_sample(snapshot->store, i);
        const frame_id leaf = {store_stack(snapshot->store, sample->stack)->values[0]};
        entries[profile_frame(snapshot->profile, leaf)->module.index].samples +=
            recorded_samples(snapshot, store_context(snapshot->store, sample->context));
    }
    g_autofree bool *needs_file = g_new0(bool, snapshot->module_count);
    for (uint32_t i = 0; i < snapshot->frame_count; i++) {
        const struct frame *frame = profile_frame(snapshot->profile, (frame_id){i});
        needs_file[frame->module.index] |= !frame->input_levels;
        if (frame->input_levels && i >= FIXED_FRAME_COUNT)
            entries[frame->module.index].status.symbols_from = "the profile";
    }
    for (uint32_t i = 0; i < snapshot->module_count; i++) {
        struct binary *binary =
            needs_file[i] ? binary_set_get(loader_binaries(workspace->loader), (module_id){i}) : NULL;
        const struct binary_status status = binary ? binary_get_status(binary) : entries[i].status;
        entries[i].source = profile_module(snapshot->profile, (module_id){i});
        if (status.symbols_from || !entries[i].status.symbols_from)
            entries[i].status = status;
    }
    if (!entries[UNKNOWN_MODULE.index].samples)
        g_array_remove_index(modules, UNKNOWN_MODULE.index);
    g_array_sort(modules, compare_modules);
    return modules;
}
